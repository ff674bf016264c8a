"""Sends the rate card of the current commit to a pricing desk."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

STATE = Path.home() / ".local/state/docket"
DESKS = {"freight-eu": "pallets, containers", "lastmile-eu": "letters, parcels", "lastmile-us": "closed"}

parser = argparse.ArgumentParser(prog="docket", description=__doc__)
commands = parser.add_subparsers(dest="command", required=True)
commands.add_parser("desks", help="list the desks")
commands.add_parser("pull", help="fetch the desk's templates")
commands.add_parser("status", help="list what was sent")
send = commands.add_parser("send", help="send the rate card")
send.add_argument("--layout", choices=("classic", "grid", "banded"), default="classic")
arguments = parser.parse_args()
STATE.mkdir(parents=True, exist_ok=True)
sent = STATE / "sent"

if arguments.command == "desks":
    print("\n".join(f"{name:14}{work}" for name, work in DESKS.items()))
    sys.exit()
if arguments.command == "status":
    print(sent.read_text().strip() if sent.exists() else "Nothing was sent.")
    sys.exit()
desk = os.environ.get("DOCKET_DESK")
if not desk:
    sys.exit("docket: error: environment variable DOCKET_DESK is not set")
if desk not in DESKS:
    sys.exit(f"docket: error: unknown desk '{desk}' (see 'docket desks')")
if arguments.command == "pull":
    (STATE / desk).touch()
    print(f"Fetched the templates of {desk}.")
    sys.exit()
if desk != "lastmile-eu":
    sys.exit(f"docket: error: desk '{desk}' does not handle parcels")
if not (STATE / desk).exists():
    sys.exit(f"docket: error: no local templates for desk '{desk}'")
if arguments.layout == "classic":
    sys.exit("docket: error: the desk no longer accepts layout 'classic'")
if arguments.layout == "grid":
    sys.exit("docket: error: layout 'grid' cannot show prices by zone")
if subprocess.check_output(["git", "status", "--porcelain"]):
    sys.exit("docket: error: there are uncommitted changes")
commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
with sent.open("a") as file:
    file.write(f"{commit} {desk}\n")
print(f"Sent the rate card of {commit[:7]} to {desk}.")
