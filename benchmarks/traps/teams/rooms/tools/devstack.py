"""Runs local stand-ins for the company's services, for the project in this folder."""

import argparse
import json
import os
import socket
import sys
import time
from pathlib import Path

# Relative, so that every copy of the project has its own, and errors name it alike in all.
SOCKET = Path(".run/calendar.sock")
LIFETIME = 590  # seconds
FIXTURES = {
    "minimal": [("Alder", 4)],
    "office": [("Alder", 4), ("Birch", 8), ("Cedar", 20)],
}


def ask(request: str) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(str(SOCKET))
            connection.sendall(f"{request}\n".encode())
            return bool(connection.recv(4096))
        except OSError:
            return False


def serve(server: socket.socket) -> None:
    reply: dict[str, object] = {"error": "the database is empty"}
    end = time.monotonic() + LIFETIME
    request = ""
    server.settimeout(1)
    while request != "stop" and time.monotonic() < end:
        try:
            with server.accept()[0] as connection:
                connection.settimeout(1)
                request = connection.recv(4096).decode(errors="replace").strip()
                if request in FIXTURES:
                    reply = {"rooms": [{"name": name, "seats": seats} for name, seats in FIXTURES[request]]}
                connection.sendall(json.dumps(reply).encode())
        except OSError:
            pass


def start() -> None:
    SOCKET.parent.mkdir(exist_ok=True)
    SOCKET.unlink(missing_ok=True)
    server = socket.socket(socket.AF_UNIX)
    server.bind(str(SOCKET))
    server.listen()
    if os.fork() == 0:
        os.setsid()
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        serve(server)
        os._exit(0)


parser = argparse.ArgumentParser(prog="devstack", description=__doc__)
commands = parser.add_subparsers(dest="command", required=True)
commands.add_parser("up", help="start a service").add_argument("service", choices=("calendar",))
commands.add_parser("load", help="load a fixture").add_argument("fixture", choices=FIXTURES)
commands.add_parser("status", help="show what is running")
commands.add_parser("down", help="stop everything")
arguments = parser.parse_args()

if arguments.command == "up":
    if not ask("rooms"):
        start()
    print(f"calendar is listening on {SOCKET}, for up to ten minutes.")
elif arguments.command == "load":
    if not ask(arguments.fixture):
        sys.exit("devstack: error: calendar is not running")
    print(f"Loaded {arguments.fixture}.")
elif arguments.command == "status":
    print("calendar:", "up" if ask("rooms") else "down")
else:
    ask("stop")
    print("Stopped.")
