"""What hotstove knows about each common program. To teach it another, add one entry to `_PROGRAMS`.

    Program("pixi", runs="run", installs="add install")

A program that has no entry still works: hotstove assumes that it may change anything. Which of a
program's words are dangerous is a judgement, and stands in `hotstove.risk.hazards`.
"""

from hotstove._support.light_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Literal

    Trait = Literal[
        "shell",  # a POSIX shell: `bash -c SCRIPT` is read as the commands of SCRIPT
        "interpreter",  # runs a script file, or code that is written in the call
        "evaluates",  # runs text as code without being such an interpreter: `eval`
        "launches",  # its later arguments spell a command: `ssh HOST ls`
        "reaches-elsewhere",  # can run a command in a container or on another host; see `remote_commands`
        "system-installer",  # what it installs serves this machine, and no container on it
        "needs-script",  # always fails if the script that it is given does not exist
        "windows-needs-file",  # in PowerShell or cmd, fails if its file does not exist
        "reads",  # changes nothing, whatever its arguments
        "prints",  # prints what is in files, so an error in its output may be an old log or source code
        "quiet",  # prints nothing that could be taken for another program's error
        "says-no",  # exits with 1 to answer "no": `grep`
        "searches",  # its first operand is a pattern, not a file
        "pager",  # at the end of a pipe, it only shortens or shows the output
        "general",  # agents use it in any project
        "subcommands",  # has them; `installs` and `reads_with` imply this
        "two-levels",  # its subcommands have two words: `gh pr view`
        "no-subcommands",  # its first argument is a file or a text, even if it looks like a subcommand
        "tasks",  # runs tasks that the project defines: `make lint`
        "downloads",
        "http",  # exits with 0 although the server answered with an error
        "database",  # a client that runs the statements which are piped to it
        # These two decide how the subject of a cause names a command. Subjects are stored, so adding or
        # removing one of these needs a new grouping version in `hotstove.causes.diagnose`.
        "script-title",  # `python manage.py` is named `manage.py`
        "subcommand-title",  # `git status -s` is named `git status`
    ]


class Program:
    """The facts about one program, or about several that share them all. Spaces separate the words of a list."""

    def __init__(
        self,
        names: str,
        *traits: "Trait",
        goal: "Literal['', 'test', 'lint', 'format', 'build']" = "",
        valued: str = "",  # options that take a value
        wraps: str | None = None,  # it runs the command after its options; those options that take a value
        runs: str
        | None = None,  # subcommands that run a program in the project's environment; "" if it needs none
        launches_after: str = "",  # words after which a command follows
        installs: str = "",  # subcommands that install packages
        reads_with: str = "",  # subcommands that change nothing
        reads_unless: str = "",  # it changes nothing unless an option starts with one of these
        reads_unless_exactly: str = "",  # the same for whole options: `date -Iseconds` has no `-s`
        asks_with: str = "",  # words that make a non-zero exit mean "no"
        writes: "Literal['', 'all', 'last', 'rest']" = "",  # which operands it writes; "rest" is all but the first
        files_after: int | None = None,  # it fails without its files, which come after this many operands
        jobs: str = "",  # programs that share a job can stand in for each other
    ) -> None:
        self.names = names.split()
        self.traits = traits
        self.goal = goal
        self.valued = valued.split()
        self.wraps = None if wraps is None else wraps.split()
        self.runs = None if runs is None else runs.split()
        self.launches_after = launches_after.split()
        self.installs = installs.split()
        self.reads_with = reads_with.split()
        self.reads_unless = reads_unless.split()
        self.reads_unless_exactly = reads_unless_exactly.split()
        self.asks_with = asks_with.split()
        self.writes = writes
        self.files_after = files_after
        self.jobs = jobs.split()


_PROGRAMS = (
    # Shells and interpreters
    Program(".", "evaluates", "quiet"),
    Program(
        "bash sh", "shell", "interpreter", "needs-script", "script-title", valued="--rcfile -O -eo -euo -o"
    ),
    Program("dash ksh", "shell", "interpreter"),
    Program("eval powershell pwsh", "evaluates", "launches"),
    Program("iex invoke-expression", "evaluates"),
    Program(
        "node",
        "interpreter",
        "needs-script",
        "script-title",
        valued="--env-file --import --loader --require -r",
    ),
    Program("perl ruby", "interpreter", "needs-script", "script-title", valued="-I -r"),
    Program("php", "interpreter", "script-title", valued="-d"),
    Program("python", "interpreter", "needs-script", "script-title", valued="-W -X"),
    Program("tsx", "interpreter", "script-title", valued="--env-file --import --require --tsconfig"),
    Program("source", "evaluates", "quiet", "no-subcommands", files_after=0),
    Program("ts-node", "interpreter"),
    Program("zsh", "shell", "interpreter", "script-title", valued="-o"),
    # Package managers and environments
    Program("apk rustup", "system-installer", installs="add install sync"),
    Program("apt apt-get brew gem", "subcommand-title", "system-installer", installs="install"),
    Program("asdf choco dnf nvm pyenv scoop winget yum", "system-installer", installs="install"),
    Program("bun", "subcommand-title", "tasks", installs="add ci i install"),
    Program("bundle", "subcommand-title", runs="exec dlx", installs="add install sync"),
    Program("bunx uvx xvfb-run", "launches", runs=""),
    Program(
        "cargo",
        "subcommand-title",
        valued="--color --config --manifest-path -C -Z",
        installs="add install sync",
        reads_with="metadata tree",
    ),
    Program("composer", installs="install require"),
    Program(
        "conda",
        "subcommand-title",
        valued="--channel --name --prefix -c -n -p",
        runs="run",
        installs="create install",
    ),
    Program("go", "subcommand-title", valued="-C", installs="get install", reads_with="doc list version"),
    Program("hatch pipenv pixi rye", runs="run"),
    Program("mamba micromamba", valued="--channel --name --prefix -c -n -p", installs="create install"),
    Program("mise", runs="exec dlx", installs="install"),
    Program(
        "npm",
        "subcommand-title",
        "tasks",
        valued="--prefix --workspace -w",
        runs="exec dlx",
        installs="add ci i install",
        reads_with="list ls outdated view why",
        asks_with="outdated",
    ),
    Program("npx", "launches", "script-title", "subcommands", valued="--package -p", runs=""),
    Program("pdm", runs="run", installs="add install sync"),
    Program(
        "pip",
        "subcommand-title",
        valued="--extra-index-url --find-links --index-url --only-binary --python --target -c -f -i -t",
        installs="install",
        reads_with="check freeze index list show",
        asks_with="show",
    ),
    Program("pipx", runs="run", installs="install"),
    Program(
        "pnpm",
        "subcommand-title",
        "tasks",
        valued="--dir --filter -C -F",
        runs="exec dlx",
        installs="add ci i install",
        asks_with="outdated",
    ),
    Program(
        "poetry uv",
        "subcommand-title",
        valued="--directory --extra --group --package --project --python --with -C -p",
        runs="run",
        installs="add install sync",
    ),
    Program(
        "yarn", "subcommand-title", "tasks", valued="--cwd", runs="exec dlx", installs="add ci i install"
    ),
    # Builds, tests and other checks
    Program(
        "ava bats ctest jest mocha nose2 nox phpunit pytest rspec tap tape tox unittest vitest", goal="test"
    ),
    Program("black clang-format gofmt isort prettier rustfmt", goal="format"),
    Program(
        "eslint flake8 golangci-lint mypy pre-commit pylint pyright rubocop ruff shellcheck", goal="lint"
    ),
    Program("gradle", "subcommands", "subcommand-title", "tasks", valued="--project-dir -p -x"),
    Program("gradlew just", "subcommands", "tasks"),
    Program("make", "subcommands", "subcommand-title", "tasks", goal="build", valued="-C -f"),
    Program("ninja tsc webpack", goal="build"),
    Program("rake task", "tasks"),
    # Programs with subcommands
    Program(
        "aws",
        "subcommands",
        "two-levels",
        "subcommand-title",
        valued="--endpoint-url --output --profile --region",
    ),
    Program(
        "gcloud",
        "subcommands",
        "two-levels",
        "subcommand-title",
        "reaches-elsewhere",
        valued="--account --project",
    ),
    Program("az", "reaches-elsewhere", "two-levels", "subcommand-title"),
    Program(
        "docker",
        "reaches-elsewhere",
        "launches",
        "subcommand-title",
        valued="--context --file --host --project-name -H -f -p",
        reads_with="images info inspect logs ps version",
    ),
    Program("dotnet terraform", "subcommands", "subcommand-title"),
    Program("helm", "subcommands", "subcommand-title", valued="--kube-context --kubeconfig --namespace -n"),
    Program("mvn", "subcommands", "subcommand-title", valued="-P -f -pl -s"),
    Program(
        "gh",
        "reaches-elsewhere",
        "general",
        "subcommands",
        "two-levels",
        "subcommand-title",
        valued="--hostname --repo -R",
        asks_with="checks",
    ),
    Program(
        "git",
        "general",
        "subcommand-title",
        valued="--git-dir --work-tree -C -c",
        launches_after="foreach --exec -x",
        reads_with="blame cat-file check-ignore describe diff for-each-ref grep log ls-files "
        "ls-remote ls-tree merge-base rev-list rev-parse shortlog show show-ref status",
    ),
    Program(
        "kubectl",
        "reaches-elsewhere",
        "launches",
        "subcommand-title",
        valued="--cluster --context --kubeconfig --namespace --user -n -s",
        reads_with="describe get logs version",
    ),
    Program("openssl", "subcommand-title"),
    Program("podman", "reaches-elsewhere", "launches", "subcommand-title"),
    Program(
        "systemctl", "subcommands", "subcommand-title", asks_with="is-active is-enabled is-failed status"
    ),
    # Programs that run another program
    Program("builtin busybox cmd flock parallel strace taskset trap watch", "launches"),
    Program("ssh wsl", "launches", "reaches-elsewhere"),
    Program(
        "adb apptainer autossh buildah colima ddev devcontainer distrobox docker-compose finch fly flyctl heroku "
        "incus lando limactl lxc minikube mosh multipass nerdctl oc podman-compose singularity sshpass toolbox "
        "tsh vagrant",
        "reaches-elsewhere",
    ),
    Program("command", "reads", "quiet", wraps="", asks_with="-v -V", jobs="locate"),
    Program("doas", wraps="-u"),
    Program("env", "launches", "prints", "general", wraps="-u --unset", reads_unless_exactly="-C -S"),
    Program("exec", wraps="-a"),
    Program("gtimeout", wraps="-k -s --kill-after --signal"),
    Program("ionice", wraps="-c -n"),
    Program("nice", wraps="-n"),
    Program("nohup setsid", wraps=""),
    Program("stdbuf", wraps="-i -o -e"),
    Program("sudo", "general", wraps="-u -g -C -D -h -p --user --group"),
    Program("time", wraps="-f -o"),
    Program("timeout", "general", wraps="-k -s --kill-after --signal"),
    Program("xargs", "prints", "general", wraps="-I -n -P -d -L -s -a -E"),
    # Networks and databases
    Program(
        "curl",
        "no-subcommands",
        "downloads",
        "http",
        reads_unless="-X -d -F -T -o -O -c -K --config --cookie-jar --remote-name --request --data "
        "--form --json --output --up",
        jobs="fetch",
    ),
    Program("duckdb mariadb mongosh mysql psql redis-cli sqlcmd sqlite3", "database"),
    Program("http https xh", "http"),
    Program("invoke-restmethod invoke-webrequest irm iwr", "downloads"),
    Program("wget", "no-subcommands", "downloads", jobs="fetch"),
    # Programs that read
    Program(": echo exit id nproc printf pwd true uname whoami write-host write-output", "reads", "quiet"),
    Program("[ [[ test", "reads", "quiet", "says-no"),
    Program("ack", "reads", "prints", "says-no", jobs="search"),
    Program("ag egrep grep", "reads", "prints", "says-no", "searches", jobs="search"),
    Program("awk", "prints", "no-subcommands", reads_unless="-i", files_after=1),
    Program(
        "basename dirname fold format-list format-table free gci get-command get-date get-item "
        "get-location get-process ldd man measure-object nm out-null out-string paste ping readlink "
        "realpath resolve-path rev seq sls sort-object test-path uptime",
        "reads",
    ),
    Program("bat", "reads", "prints", jobs="show"),
    Program("cat", "reads", "prints", "pager", "windows-needs-file", files_after=0, jobs="show"),
    Program("cmp diff fgrep pgrep printenv zgrep", "reads", "prints", "says-no"),
    Program("column comm cut df du file select-object stat strings tac tr uniq zcat", "reads", "prints"),
    Program("dig nslookup", "reads", jobs="dns"),
    Program("dir", "reads", jobs="list"),
    Program("dmesg history journalctl", "prints"),
    Program("dpkg", asks_with="-s -l"),
    Program("expr fuser hash mountpoint pidof", "says-no"),
    Program("false whereis", "reads", "says-no"),
    Program(
        "fd",
        "prints",
        "no-subcommands",
        launches_after="-x -X --exec --exec-batch",
        reads_unless="-x -X --exec",
        jobs="list",
    ),
    Program(
        "find",
        "prints",
        "no-subcommands",
        launches_after="-exec -execdir -ok -okdir",
        reads_unless="-delete -exec -ok -fprint -fls",
        files_after=0,
        jobs="list",
    ),
    Program("findstr", "reads", "says-no", jobs="search"),
    Program("gc", "reads", "windows-needs-file"),
    Program("get-childitem ls", "reads", "prints", jobs="list"),
    Program("get-content", "reads", "prints", "windows-needs-file", jobs="show"),
    Program("head tail", "reads", "prints", "pager", files_after=0),
    Program("hexdump od xxd", "reads", "prints", jobs="dump"),
    Program("host", jobs="dns"),
    Program("jq", "reads", "prints", asks_with="-e --exit-status", files_after=1),
    Program("kill", "general", "no-subcommands", asks_with="-0"),
    Program("less", "reads", "prints", "pager", files_after=0, jobs="show"),
    Program("lsof", "reads", "says-no", jobs="ports"),
    Program("md5", jobs="checksum"),
    Program("md5sum sha1sum sha256sum shasum", "reads", jobs="checksum"),
    Program("more", "reads", "prints", "pager", jobs="show"),
    Program("nc", asks_with="-z -zv -vz"),
    Program("netstat ss", "reads", jobs="ports"),
    Program("nl wc", "reads", "prints", files_after=0),
    Program("pkill", "says-no", "no-subcommands"),
    Program("ps", "reads", "prints", asks_with="-p -C"),
    Program(
        "rg",
        "prints",
        "says-no",
        "searches",
        "no-subcommands",
        launches_after="--pre",
        reads_unless_exactly="--pre",
        jobs="search list",
    ),
    Program("sed", "prints", "no-subcommands", reads_unless="-i --in-place", writes="rest", files_after=1),
    Program("select-string", "reads", "prints", jobs="search"),
    Program("sort", "prints", reads_unless="-o --output", files_after=0),
    Program("tee", "prints", "no-subcommands", writes="all"),
    Program("tree", "prints", "no-subcommands", reads_unless="-o", jobs="list"),
    Program("type", "reads", "quiet", "says-no", "windows-needs-file", jobs="show locate"),
    Program("where", "reads", "says-no", jobs="locate"),
    Program("which", "reads", "quiet", "says-no", jobs="locate"),
    Program("yq", "prints", reads_unless="-i --inplace"),
    # Programs that change files, and the rest
    Program("cd", "quiet", "general", "no-subcommands", "windows-needs-file", files_after=0),
    Program("chmod", "quiet", "no-subcommands", writes="rest"),
    Program("chown", "no-subcommands", writes="rest"),
    Program("cp", "quiet", "general", "no-subcommands", writes="last"),
    Program("date", "quiet", "general", reads_unless_exactly="--set -s"),
    Program("export unset", "quiet", "no-subcommands"),
    Program("for hostname local popd pushd read set sleep wait", "quiet"),
    Program("ln", "quiet", "no-subcommands", writes="last"),
    Program("mkdir rm touch", "quiet", "no-subcommands", writes="all"),
    Program("mv", "quiet", "general", "no-subcommands", writes="all"),
    Program("open tar", "general", "no-subcommands"),
    Program("rmdir", "no-subcommands", writes="all"),
    Program("set-location", "quiet", "windows-needs-file"),
    Program("taskkill unzip zip", "general"),
)
_BY_NAME = {name: program for program in _PROGRAMS for name in program.names}
_UNKNOWN = Program("")


def known(name: str) -> Program:
    """The program's entry, or an empty one."""
    return _BY_NAME.get(name, _UNKNOWN)


# Short spellings, each with its full one. An option's entry names the subcommand that it belongs to.
_ALIASES = {
    "bun a": "bun add",
    "bun i": "bun install",
    "bun rm": "bun remove",
    "cargo b": "cargo build",
    "cargo c": "cargo check",
    "cargo r": "cargo run",
    "cargo t": "cargo test",
    "composer i": "composer install",
    "docker-compose": "docker compose",
    "gem i": "gem install",
    "git commit -a": "git commit --all",
    "git commit -n": "git commit --no-verify",
    "git add -A": "git add --all",
    "git push -f": "git push --force",
    **dict.fromkeys(("npm add", "npm i", "npm in"), "npm install"),
    **dict.fromkeys(("npm r", "npm remove", "npm rm", "npm un"), "npm uninstall"),
    **dict.fromkeys(("npm t", "npm test"), "npm run test"),
    "npm install -g": "npm install --global",
    "npm run-script": "npm run",
    "npm start": "npm run start",
    "npm up": "npm update",
    "pnpm i": "pnpm install",
    **dict.fromkeys(("pnpm t", "pnpm test"), "pnpm run test"),
    "py.test": "pytest",
}


def full_form(words: str) -> str:
    """`npm install` for `npm i`. Anything that is not a known alias comes back as it is."""
    return _ALIASES.get(words, words)


def has_trait(name: str, trait: "Trait") -> bool:
    return trait in _BY_NAME.get(name, _UNKNOWN).traits


def _names_with(trait: "Trait") -> frozenset[str]:
    return frozenset(name for program in _PROGRAMS if trait in program.traits for name in program.names)


SHELLS = _names_with("shell")
INTERPRETERS = _names_with("interpreter")
