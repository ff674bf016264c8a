"""Asks a model one question, through a host's own command line or any command that reads a prompt on stdin."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, NamedTuple

from hotstove._support.host_registry import DRAFTING_FOLDER, DRAFTING_VARIABLE, HOSTS, load_host
from hotstove.errors import HotstoveError, InputError
from hotstove.privacy.terminal import one_line

MAX_OUTPUT = 1_000_000  # bytes, on stdout or on stderr
SECONDS_TO_STOP = 2


class Headless(NamedTuple):
    """How to run a program so that it answers the prompt on its stdin, with its tools and hooks off."""

    command: Sequence[str]
    answer: Callable[[str], str] = str  # finds the model's text in what the program printed
    variables: Mapping[str, str] = {}
    files: Mapping[str, str] = {}  # settings to write in its folder, by their relative paths


def headless(host_or_command: str) -> Headless:
    if host_or_command in HOSTS:
        if find_spec(f"{HOSTS[host_or_command]}.headless") is None:
            raise InputError(
                f"hotstove cannot run {host_or_command} with its tools off. "
                "Name another host, or a command that reads a prompt on stdin."
            )
        # A host whose versions differ gives a function, which looks at the installed one.
        found: Headless | Callable[[], Headless] = load_host(host_or_command, "headless").HEADLESS
        return found() if callable(found) else found
    try:
        words = [word.strip('"') if os.name == "nt" else word for word in _split(host_or_command)]
    except ValueError as error:
        raise InputError(f"cannot read the command after --with: {str(error).lower()}") from None
    if not words:
        raise InputError(f"--with needs a command, or one of the hosts {', '.join(HOSTS)}")
    # The command runs in another folder, where `python3 model.py` would not find its script.
    return Headless([os.path.abspath(word) if _names_a_file(word) else word for word in words])


def _split(command: str) -> list[str]:
    return shlex.split(command, posix=os.name != "nt")


def _names_a_file(word: str) -> bool:
    return not set(word).isdisjoint("./\\") and os.path.isfile(word)


def ask(model: Headless, prompt: str, seconds: float) -> str:
    """Returns the model's answer, or raises an error that says why there is none."""
    name = os.path.basename(model.command[0])
    if (program := shutil.which(model.command[0])) is None:
        raise HotstoveError(f"the program `{name}` is not installed, not on PATH, or not executable")
    # Files, because a pipe stays open for as long as any process that the program started lives.
    with (
        tempfile.TemporaryDirectory(prefix=DRAFTING_FOLDER, ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        for path, text in model.files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        stdin.write(prompt.encode(errors="replace"))
        stdin.seek(0)
        process = subprocess.Popen(
            [os.path.abspath(program), *model.command[1:]],
            cwd=folder,
            env={**os.environ, **model.variables, "PWD": folder, DRAFTING_VARIABLE: "1"},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            _wait(process, name, seconds, (stdout, stderr))
        finally:
            _end_group(process)
        printed = _text_of(stdout)
        if process.returncode:
            said = one_line((_text_of(stderr).strip() or printed.strip())[-400:], 400)
            raise HotstoveError(f"`{name}` exited with {process.returncode}{f': {said}' if said else ''}")
    try:
        return model.answer(printed)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise HotstoveError(f"`{name}` gave no answer. It printed: {one_line(printed, 200)}") from None


def _wait(process: subprocess.Popen[bytes], name: str, seconds: float, outputs: Sequence[IO[bytes]]) -> None:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if any(os.fstat(each.fileno()).st_size > MAX_OUTPUT for each in outputs):
            raise HotstoveError(f"`{name}` printed more than the limit of {MAX_OUTPUT:,} bytes")
        if process.returncode is not None:
            return
        if time.monotonic() > deadline:
            raise HotstoveError(f"`{name}` timed out after {seconds:g} s (--timeout gives it longer)")


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Ends the program and whatever it has started."""
    if hasattr(os, "killpg"):
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(SECONDS_TO_STOP)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    process.wait()


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_OUTPUT).decode("utf-8-sig", "replace").replace("\r\n", "\n")
