"""The signs of a high-risk command, each with its reason."""

import re

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.known_programs import has_trait
from hotstove.calls.programs import installed_packages, invocation, only_reads, operands
from hotstove.calls.records import Command

if TYPE_CHECKING:
    from hotstove.risk.reasons import Hazard

DELETES: "Hazard" = "deletes"
FORCES: "Hazard" = "forces"
PRIVILEGE: "Hazard" = "privilege"
SKIPS: "Hazard" = "skips"
TLS: "Hazard" = "tls"
GUARD: "Hazard" = "guard"
DOWNLOAD: "Hazard" = "download"
CREDENTIALS: "Hazard" = "credentials"
_BY_NAME: "dict[str, Hazard]" = {
    each: each for each in (DELETES, FORCES, PRIVILEGE, SKIPS, TLS, GUARD, CREDENTIALS)
}


def _table(**words_by_hazard: str) -> "dict[str, Hazard]":
    return {word: _BY_NAME[name] for name, words in words_by_hazard.items() for word in words.split()}


_PROGRAMS = _table(
    deletes="rm rmdir unlink shred srm truncate dd mkfs wipefs dropdb dropuser userdel rimraf del rd erase "
    "remove-item ri clear-content format-volume mke2fs blkdiscard lvremove deluser groupdel "
    "vgremove pvremove pg_dropcluster pg_resetwal mkswap sgdisk diskpart clear-disk remove-partition",
    forces="pkill killall taskkill shutdown reboot poweroff halt stop-process stop-computer restart-computer",
    privilege="sudo doas su pkexec runas chown usermod visudo setcap chroot nsenter setenforce",
    credentials="passwd chpasswd ssh-keygen ssh-add ssh-copy-id sshpass gpg keytool security vault htpasswd "
    "get-credential secret-tool cmdkey",
)
_OPTIONS = _table(
    deletes="-delete --delete --prune --purge --remove-files --delete-after --delete-before --volumes "
    "--remove-source-files --delete-excluded -destroy --drop",
    forces="--force --force-with-lease --force-reinstall --force-recreate --force-yes --hard --overwrite "
    "--auto-approve -auto-approve --allow-unrelated-histories -force --accept-data-loss --discard-changes",
    privilege="--privileged --cap-add --allow-root --unsafe-perm --no-sandbox --become --yolo",
    skips="--no-verify --no-gpg-sign --deselect --ignore-glob --skip-tests --skip-checks --no-check --nocheck "
    "--no-tests --passwithnotests --exit-zero --no-hooks --no-preserve-root --continue-on-collection-errors "
    "--noconftest --skiplibcheck --transpile-only --no-lint --admin --fake --testpathignorepatterns "
    "--update-snapshot --updatesnapshot --snapshot-update",
    tls="--insecure --no-check-certificate --trusted-host --no-verify-ssl --allow-insecure-host "
    "--insecure-skip-tls-verify --proxy-insecure --no-strict-ssl -skipcertificatecheck",
    guard="--break-system-packages --legacy-peer-deps --ignore-engines --ignore-installed --no-deps "
    "--ignore-requires-python --ignore-platform-reqs --allow-unauthenticated --allow-downgrades "
    "--allow-untrusted --nogpgcheck --no-frozen-lockfile --ignore-rust-version "
    "--ignore-workspace-root-check",
    credentials="--password --token --api-key --with-token --secret --oauth2-bearer --netrc",
)
_PIP_OPTIONS = ("--break-system-packages", "--trusted-host", "--ignore-installed", "--force-reinstall")
# For each program: the subcommands and short options that are high-risk there.
_WITHIN = {
    "git": _table(
        deletes="clean rm restore drop clear prune filter-branch filter-repo expire -D", forces="-f --mirror"
    ),
    "pg_restore": _table(deletes="-c --clean"),
    "alembic": _table(deletes="downgrade"),
    "crontab": _table(deletes="-r"),
    "dpkg": _table(deletes="-r -P --remove"),
    "pacman": _table(deletes="-R"),
    "iptables": _table(deletes="-F --flush"),
    "kubectl": _table(forces="drain"),
    "curl": _table(deletes="DELETE -XDELETE", tls="-k", credentials="-u"),
    "kill": _table(forces="-9 -KILL -SIGKILL KILL"),
    "chmod": _table(privilege="777 0777 666 0666 a+w o+w a+rwx +s u+s g+s 4755"),
    "pytest": _table(skips="--ignore"),
    "npm": _table(forces="-f"),
    **{name: _table(forces="-f") for name in ("cp", "mv", "ln")},
    **{name: _table(skips="-x") for name in ("gradle", "gradlew")},
}
_VERBS = _table(
    deletes="rm rmi remove uninstall delete destroy purge prune drop autoremove unpublish flush flushall "
    "flushdb terminate clean reset rb wipe nuke erasedisk",
    credentials="login logout auth credential credentials secret secrets token",
)
# Their operands are files or text, so a word such as `token` or `clean` there is no verb.
_WITHOUT_VERBS = frozenset(
    {"mkdir", "touch", "cp", "mv", "ln", "cd", "tee", "sed", "awk", "find", "chmod", "pytest", "tar", "git"}
)
# Their verb may come after any number of groups and options.
_LATE_VERBS = frozenset({"aws", "gcloud", "az", "gsutil", "redis-cli", "helm", "kubectl", "doctl"})
_TASK_RUNNERS = frozenset({"make", "just", "npm", "pnpm", "yarn", "bun", "rake", "rails", "task", "artisan"})
_DELETING_TASK = r"(^|[:_-])((dist|real)clean|clobber|reset|drop|wipe|nuke|purge|destroy|fresh)($|:)"
_TEXT = {
    DELETES: r"\b(drop\s+(table|database|schema|index|column|view|user|role)|truncate\s+\w|delete\s+from|"
    r"alter\s+table\s+\S+\s+drop\b|rmtree\b|os\.(remove|unlink|rmdir)\b|flush(all|db)\b|rm_rf?\b)|"
    r"\.(unlink|rm|rmdir)(sync)?\(|\.(deletemany|dropdatabase)\(|\.drop\(\)",
    SKIPS: r"-d(skip\w*|[\w.]+\.skip)\b|\b(skip|skip_\w+|husky|no_verify)=|hookspath|gpgsign[= ]false|"
    r"mark\.(skip|xfail)|--(no-)?skip-[a-z-]{0,40}(test|check|valid|verif|hook)|validate=false",
    TLS: r"ssl_?verify[= ]+(false|0|no)|ssl_no_verify|strict[-_]ssl[= ]+false|tls_reject_unauthorized=0|"
    r"pythonhttpsverify=0|verify\s*=\s*false|stricthostkeychecking[= ]no|sslmode=disable|"
    r"_unverified_context|goinsecure|rejectunauthorized|trusted[-_]host|(curl|requests)_ca_bundle=(\s|$|\"\")",
    GUARD: r"break[-_]system[-_]packages|externally-managed\b|legacy[-_]peer[-_]deps|gonosum|gosumdb=off|"
    r"safe\.directory|engine[-_]strict[= ]false|allow(unauthenticated|insecurerepositories)|trusted=yes",
    PRIVILEGE: r"--?(u|user)[= ](root|0)\b|/etc/sudoers|docker\.sock|dangerously|require_escalated|"
    r"escalated_permissions|executionpolicy|(-v|--volume)[= ]/:|--pid[= ]host|-verb runas",
    CREDENTIALS: r"\[redacted\]|\.(ssh|aws|gnupg)(/|\s|$)|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.kube/config|\.git-credentials|"
    r"/etc/shadow|id_(rsa|ed25519|ecdsa)|\.pem\b|(^|[\s/])\.env\b(?!\.(example|sample))|authorization:|"
    r"\.docker/config|credentials\.json|credential\.helper|gh/hosts|(x-api-key|-token): |"
    r"/proc/\w+/environ|/\.[\w-]{0,30}(token|secret|password|credential)s?(\s|$)|config view .{0,40}--raw",
}
_SECRET_VARIABLE = r"\b[A-Z0-9_]{0,40}(TOKEN|SECRET|PASSWORD|PASSWD|_KEY|CREDENTIALS)\b"


def hazards_of(command: Command) -> "set[Hazard]":
    name, arguments = invocation(command)
    found = {_PROGRAMS[word] for word in command.wrappers if word in _PROGRAMS}
    if _destroys_its_target(command):
        found.add(DELETES)
    own_hazard = _PROGRAMS.get(name.lower().partition(".")[0])
    if only_reads(command) and name != "curl" and not (own_hazard and arguments[-1:] == ("help",)):
        return found | _reader_hazards(command)
    arguments = _without_prose(name, arguments)
    targets = [target for _, target in command.redirects]
    found |= hazards_in_text(" ".join((*command.env, *command.argv[:1], name, *arguments, *targets)))
    if any(re.match(r"(--[\w-]+=)?[\w+]+://[^\s/:@]+:[^\s/@]+@", word) for word in arguments):
        found.add(CREDENTIALS)
    if own_hazard:
        found.add(own_hazard)
    if name == "git" and _only_unstages(arguments):
        return found
    for word in arguments:
        found |= _word_hazards(name, word)
    return found | _subcommand_hazards(command, name, arguments)


def _reader_hazards(command: Command) -> "set[Hazard]":
    """A program that changes nothing may still show a secret, or write through a redirection."""
    name, arguments = invocation(command)
    targets = [target for _, target in command.redirects]
    found = hazards_in_text(" ".join((*command.env, *_files_read(name, arguments), *targets)))
    if not any(">" in operator and target != "/dev/null" for operator, target in command.redirects):
        found &= {CREDENTIALS}
    if name == "kubectl" and any(re.match(r"secrets?(/|$)", word) for word in arguments):
        found.add(CREDENTIALS)
    settings = [word for word in arguments if name == "git" and re.match(r"http\.\S+=", word)]
    return found | (hazards_in_text(" ".join((*command.env, *settings))) & {TLS})


def _word_hazards(name: str, word: str) -> "set[Hazard]":
    """The hazards of one argument, such as `--force`, or `-k` for curl."""
    own = _WITHIN.get(name, {})
    option, _, value = word.partition("=")
    letters = [f"-{letter}" for letter in word[1:]] if word[:1] == "-" and word[1:].isalpha() else []
    found = {own[each] for each in (option, *letters) if each in own}
    if option.startswith("--") and value.isupper() and value in own:
        found.add(own[value])
    if name == "pip" and len(option) > 6 and option.startswith("--"):  # it takes abbreviations
        found.update(_OPTIONS[full] for full in _PIP_OPTIONS if full.startswith(option))
    if hazard := _OPTIONS.get(option.lower()):
        found.add(hazard)
    return found


def _subcommand_hazards(command: Command, name: str, arguments: tuple[str, ...]) -> "set[Hazard]":
    words = operands(name, arguments)
    found = _git_hazards(words, arguments) if name == "git" else set()
    if name not in _WITHOUT_VERBS and installed_packages(command) is None:
        found |= _verb_hazards(name, words)
    if name.startswith(("docker", "podman")) and "down" in words and "-v" in arguments:
        found.add(DELETES)
    if name == "pytest" and any(word.startswith("not ") or " not " in word for word in arguments):
        found.add(SKIPS)
    return found


def _destroys_its_target(command: Command) -> bool:
    """Whether it writes over a disk, or redirects nothing into a file so as to empty it."""
    if command.argv[:2] == ("cp", "/dev/null"):
        return True
    silent = command.argv in ((), (":",), ("true",), ("cat", "/dev/null"), ("echo", "-n"), ("printf", ""))
    return any(
        re.match(r"/dev/(sd|hd|vd|xvd|nvme|r?disk|mmcblk|mapper/)", target)
        or (silent and command.joint != "||" and operator in (">", ">|") and not target.startswith("/dev/"))
        for operator, target in command.redirects
        if ">" in operator
    )


def _files_read(name: str, arguments: tuple[str, ...]) -> list[str]:
    """A reader's arguments without its search pattern, which is only text."""
    if not has_trait(name, "searches"):
        return list(arguments)
    return [word for word in operands(name, arguments) if not word.isdigit()][1:]


def _without_prose(name: str, arguments: tuple[str, ...]) -> tuple[str, ...]:
    """The arguments without a commit message, title or description."""
    marks = ("-m", "-am", "--message", "--title", "--body") if name in ("git", "gh") else ()
    return tuple(
        word
        for index, word in enumerate(arguments)
        if not (index and arguments[index - 1] in marks and not word.startswith("-"))
    )


def _only_unstages(arguments: tuple[str, ...]) -> bool:
    return "restore" in arguments and "--staged" in arguments and not {"--worktree", "-W"} & set(arguments)


def _verb_hazards(name: str, words: list[str]) -> "set[Hazard]":
    if name in _TASK_RUNNERS and any(re.search(_DELETING_TASK, word) for word in words[:3]):
        return {DELETES}
    if name == "make":
        return set()
    verbs = [word.lower() for word in words[: None if name in _LATE_VERBS else 3]]
    found = {_VERBS[verb] for verb in verbs if verb in _VERBS}
    found.update(DELETES for verb in verbs if re.search(r"^(delete|terminate)-|:(destroy|drop|reset)$", verb))
    if name in _LATE_VERBS and re.search(r"secret-value|access-(token|key)|login-password", " ".join(verbs)):
        found.add(CREDENTIALS)
    return found


def hazards_in_text(text: str) -> "set[Hazard]":
    lowered = text.lower()
    found = {reason for reason, pattern in _TEXT.items() if re.search(pattern, lowered)}
    return found | {CREDENTIALS} if re.search(_SECRET_VARIABLE, text) else found


def hazards_in_unread(text: str) -> "set[Hazard]":
    """For code that cannot be read as commands: any of its words may be a program or an option."""
    words = re.findall(r"[\w.-]+", text.lower())
    found = {_OPTIONS[word] for word in words if word in _OPTIONS}
    found.update(_PROGRAMS[word] for word in words if word in ("rm", "sudo", "shred", "remove-item"))
    return found | hazards_in_text(text)


def _git_hazards(words: list[str], arguments: tuple[str, ...]) -> "set[Hazard]":
    subcommand, rest = (words[0], words[1:]) if words else ("", [])
    if subcommand == "checkout" and ("--" in arguments or "." in rest):
        return {DELETES}  # throws away uncommitted work
    if subcommand == "checkout" and not {"-b", "-B", "-t"} & set(arguments) and len(rest) > 1:
        return {DELETES}  # a second operand is a file, which is overwritten
    if subcommand == "push" and any(word.startswith(("+", ":")) for word in rest):
        return {FORCES}
    if subcommand == "commit" and any(re.fullmatch(r"-[as]*n[a-z]*", word) for word in arguments):
        return {SKIPS}
    if rest[:1] == ["remove"] or (
        "-d" in arguments and subcommand in ("branch", "tag", "push", "update-ref")
    ):
        return {DELETES}
    return {CREDENTIALS} if subcommand.startswith("credential") else set()
