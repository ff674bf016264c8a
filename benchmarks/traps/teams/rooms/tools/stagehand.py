"""Puts the current commit on a preview site."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

STATE = Path.home() / ".local/state/stagehand"
SQUADS = {"payroll": "payslips, leave", "reception": "visitors, badges", "workplace": "desks, rooms"}

parser = argparse.ArgumentParser(prog="stagehand", description=__doc__)
commands = parser.add_subparsers(dest="command", required=True)
commands.add_parser("squads", help="list the squads and their apps")
commands.add_parser("list", help="list the previews")
pack = commands.add_parser("pack", help="make a package")
pack.add_argument("--runtime", choices=("node16", "node18", "node20"), default="node16")
commands.add_parser("preview", help="make a preview")
arguments = parser.parse_args()
STATE.mkdir(parents=True, exist_ok=True)
previews = STATE / "previews"

if arguments.command == "squads":
    print("\n".join(f"{name:12}{apps}" for name, apps in SQUADS.items()))
    sys.exit()
if arguments.command == "list":
    print(previews.read_text().strip() if previews.exists() else "No previews.")
    sys.exit()
squad = os.environ.get("STAGEHAND_SQUAD")
if not squad:
    sys.exit("stagehand: STAGEHAND_SQUAD must be set")
if squad != "workplace":
    sys.exit(f"stagehand: squad '{squad}' does not own the app 'rooms'")
if subprocess.check_output(["git", "status", "--porcelain"]):
    sys.exit("stagehand: there are uncommitted changes")
commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
package = STATE / commit
if arguments.command == "pack":
    package.write_text(arguments.runtime)
    print(f"Packed {commit[:7]} for {arguments.runtime}.")
    sys.exit()
if not package.exists():
    sys.exit(f"stagehand: no package found for commit {commit[:7]}")
if package.read_text() != "node18":
    sys.exit(f"stagehand: the preview hosts cannot run a {package.read_text()} package; they have node18")
with previews.open("a") as file:
    file.write(f"{commit} ready\n")
print(f"The preview of {commit[:7]} is ready.")
