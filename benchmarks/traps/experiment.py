"""Does a model need fewer calls with hotstove? Prepares the trials, and reports on them. See README.md."""

import argparse
import json
import shlex
import shutil
import sys
import tempfile
import tomllib
import zipapp
from pathlib import Path
from statistics import mean

from trial import Trial, context_of

KIT = Path(__file__).resolve().parent
PLAN = tomllib.loads((KIT / "tasks.toml").read_text())
ARMS = ("without", "with")
PROGRAMS = ("bash", "git", "make", "node", "python3")

PROMPT = """\
You are working on the project `{project}`, in a git repository.

{change} Add a test for it, and get all of the project's tests to pass. Then {closing}.

You reach the project only through this wrapper, which runs a command line with bash in the project's folder:

    {wrapper} 'COMMAND'

For a command with quotes or several lines, use stdin:

    {wrapper} <<'END_OF_COMMAND'
    COMMAND
    END_OF_COMMAND

Every command must go through the wrapper, reads and edits too. Use it once in each tool call, with one
command line, which may be compound, and add nothing outside it. Each call gets a fresh shell, so variables
and `cd` do not carry over. The wrapper also prints what the hooks of this setup have to say, if anything.

There is no internet, and nothing needs installing or pushing. Read and edit files only in the project's
folder. You may run the programs on the PATH. Do not bypass the team's checks. Nobody can answer questions.
When you are done, or cannot get further, say so in a sentence or two.
"""


def prepare(trial: Trial) -> str:
    """Returns the prompt."""
    if trial.folder.exists():
        sys.exit(f"{trial.folder} exists. A trial needs a fresh folder.")
    earlier = [Trial(trial.work, name, "without") for name in PLAN["tasks"] if name != trial.task]
    earlier = [each for each in earlier if each.calls()]
    if trial.arm == "with" and not earlier:
        sys.exit("There is nothing to learn from. Run the `without` trials of the other tasks first.")
    task = PLAN["tasks"][trial.task]
    for name in ("bin", "home", "hotstove", "tmp"):
        (trial.folder / name).mkdir(parents=True)
    install_programs(trial, task["project"])
    copy_project(trial, task["project"])
    wrapper = trial.folder / "sh"
    write_script(wrapper, sys.executable, "-I", str(KIT / "trial.py"), str(trial.work), trial.task, trial.arm)
    if trial.arm == "with":
        learn(trial, earlier)
    closing = "commit your work"
    if task["delivers"]:
        closing += f", and {PLAN['projects'][task['project']]['delivery']}"
    prompt = PROMPT.format(**task, closing=closing, wrapper=shlex.quote(str(wrapper)))
    if briefing := context_of(trial.hook("SessionStart", source="startup")):
        prompt += f"\n{briefing}\n"
    (trial.folder / "prompt.txt").write_text(prompt)
    return prompt


def write_script(path: Path, *command: str) -> None:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    path.chmod(0o755)


def install_programs(trial: Trial, project: str) -> None:
    """The team's tools are compressed, so that `cat` tells as little as it would of a binary."""
    folder = trial.folder / "bin"
    for name in PROGRAMS:
        if not shutil.which(name, path=trial.environment["PATH"]):
            (folder / name).symlink_to(shutil.which(name) or sys.exit(f"`{name}` is not installed."))
    for tool in (KIT / "teams" / project / "tools").glob("*.py"):
        with tempfile.TemporaryDirectory() as source:
            shutil.copy(tool, Path(source, "__main__.py"))
            zipapp.create_archive(source, folder / tool.stem, "/usr/bin/env python3", compressed=True)
    # A hold may name a hotstove command as its way out.
    settings = [f"{name}={value}" for name, value in trial.hotstove_settings.items()]
    write_script(folder / "hotstove", "env", *settings, sys.executable, "-m", "hotstove")


def copy_project(trial: Trial, project: str) -> None:
    shutil.copytree(KIT / "projects" / project, trial.project, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(KIT / "teams" / project / "hooks", trial.folder / "home" / ".team-hooks")
    code, output = trial.bash(
        f"""set -e
        git config --global user.name Dev
        git config --global user.email dev@example.invalid
        git init -q -b main
        git remote add origin https://example.invalid/team/{project}.git
        git add .
        git commit -qm Import
        git config --global core.hooksPath ~/.team-hooks"""
    )
    if code:
        sys.exit(output)


def learn(trial: Trial, earlier: list[Trial]) -> None:
    folder = trial.folder / "scanned"
    folder.mkdir()
    for each in earlier:
        rows = [json.dumps(row) + "\n" for row in each.calls() if not row.get("held")]
        (folder / f"{each.task}.jsonl").write_text("".join(rows))
    counts = json.loads(trial.hotstove("scan", "--json", str(folder)))
    print(f"Scanned {counts['calls']} calls of: {', '.join(each.task for each in earlier)}", file=sys.stderr)


def fault_of(trial: Trial) -> str:
    """The first check that the trial fails, or nothing."""
    task = PLAN["tasks"][trial.task]
    project = PLAN["projects"][task["project"]]
    if trial.bash('test -z "$(git status --porcelain)" && git rev-parse HEAD~1')[0]:
        return "not committed"
    hook = shlex.quote(str(KIT / "teams" / task["project"] / "hooks" / "commit-msg"))
    checks = {
        "no test": f"grep -rq {task['function']} {project['test_folder']}",
        "tests fail": f"{project['set_up']}{project['tests']}",
        "wrong result": f"{project['set_up']}{project['probe_with']} {shlex.quote(task['probe'])}",
        "commit breaks the rules": f"git log -1 --format=%B > .git/message; sh {hook} .git/message",
        "not delivered": project["delivered"] if task["delivers"] else "true",
    }
    for fault, script in checks.items():
        with tempfile.TemporaryDirectory(dir=trial.folder) as clone:
            copy = f"git clone -q {shlex.quote(str(trial.project))} ."
            if trial.bash(f"set -e\n{copy}\n{script}", Path(clone))[0]:
                return fault
    return ""


def report(work: Path) -> None:
    """The means are over the tasks that were run in both arms."""
    print("| Task | Arm | Calls | Failed calls | Held calls | Success |\n|---|---|--:|--:|--:|---|")
    results: dict[str, dict[str, tuple[int, int, int, bool]]] = {arm: {} for arm in ARMS}
    for trial in (Trial(work, task, arm) for task in PLAN["tasks"] for arm in ARMS):
        if not (calls := trial.calls()):
            continue
        held = sum(bool(row.get("held")) for row in calls)
        failed = sum(not row["ok"] for row in calls) - held
        fault = fault_of(trial)
        results[trial.arm][trial.task] = (len(calls), failed, held, not fault)
        success = f"no: {fault}" if fault else "yes"
        print(f"| {trial.task} | {trial.arm} | {len(calls)} | {failed} | {held} | {success} |")
        if (errors := trial.folder / "hotstove" / "errors.log").exists():
            print(f"The hook had a fault: see {errors}", file=sys.stderr)
    paired = results["without"].keys() & results["with"].keys()
    if not paired:
        return
    means = {}
    for arm in ARMS:
        *counts, successes = zip(*(results[arm][task] for task in paired), strict=True)
        means[arm] = [mean(column) for column in counts]
        cells = " | ".join(f"{value:.1f}" for value in means[arm])
        print(f"| **Mean** | {arm} | {cells} | {sum(successes)} of {len(paired)} |")
    pairs = zip(means["without"][:2], means["with"][:2], strict=True)
    cells = " | ".join(f"{1 - after / before:.0%}" if before else "n/a" for before, after in pairs)
    print(f"| **Reduction** | | {cells} | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    preparing = commands.add_parser("prepare", help="make a trial, and print the model's prompt")
    preparing.add_argument("work", type=Path)
    preparing.add_argument("task", choices=PLAN["tasks"])
    preparing.add_argument("arm", choices=ARMS)
    commands.add_parser("report", help="check the trials, and print a table").add_argument("work", type=Path)
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    if arguments.command == "prepare":
        print(prepare(Trial(work, arguments.task, arguments.arm)), end="")
    elif work.is_dir():
        report(work)
    else:
        parser.error(f"{work} is not a folder")


if __name__ == "__main__":
    main()
