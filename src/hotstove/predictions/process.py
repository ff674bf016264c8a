"""Runs a command for `hotstove run`: streams its output, keeps some of it, and passes signals on."""

import codecs
import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import IO, NamedTuple, TextIO

from hotstove.privacy.terminal import plain

KEPT_BYTES = 1_000_000  # from each end of the output
# A daemon that the command started may keep its output open for ever.
DRAIN_SECONDS = 1.0
_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]


class Ended(NamedTuple):
    exit_code: int  # 128 + N after the signal N, as in a shell
    output: str
    interrupted: bool


class _Output:
    def __init__(self) -> None:
        self._head, self._tail, self._cut = bytearray(), bytearray(), False
        self._lock = threading.Lock()
        self.writing = 0

    def copy(self, source: IO[bytes], target: TextIO) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while data := os.read(source.fileno(), 65536):
            self._keep(data)
            try:
                if target.isatty():
                    target.write(plain(decoder.decode(data)))
                else:
                    target.buffer.write(data)
                target.flush()
            except (OSError, ValueError):
                pass  # the reader has gone, which is no reason to stop a deploy
            finally:
                with self._lock:
                    self.writing -= 1

    def _keep(self, data: bytes) -> None:
        with self._lock:
            self.writing += 1
            (self._head if len(self._head) < KEPT_BYTES else self._tail).extend(data)
            if len(self._tail) > 2 * KEPT_BYTES:
                self._tail, self._cut = self._tail[-KEPT_BYTES:], True

    def text(self) -> str:
        with self._lock:
            head, tail = bytes(self._head), bytes(self._tail)
        if self._cut:  # cut between lines, or redaction might not recognise half of a secret
            head, tail = head.rpartition(b"\n")[0], b"\n[cut]\n" + tail.partition(b"\n")[2]
        return (head + tail).decode("utf-8", "replace").replace("\r\n", "\n")


def run_streaming(argv: Sequence[str]) -> Ended:
    # At a terminal the command shares our process group, and so gets Ctrl-C and the keyboard by itself.
    shares_terminal = os.isatty(0) or sys.platform == "win32"
    received: list[int] = []
    started: list[subprocess.Popen[bytes]] = []

    def pass_on(number: int, _: object = None) -> None:
        received.append(number)
        try:
            for process in started:
                if sys.platform != "win32" and not shares_terminal:
                    os.killpg(process.pid, number)
                elif number != signal.SIGINT:
                    process.send_signal(number)
        except OSError:
            pass

    # A signal that is already ignored, as under `nohup`, stays ignored.
    before = {
        each: signal.signal(each, pass_on) for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN
    }
    try:
        pipe = subprocess.PIPE
        command = _windows_command(argv) if sys.platform == "win32" else argv
        started.append(
            subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=not shares_terminal)
        )
        if received:
            pass_on(received[0])
        code, output = _wait(started[0])
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        output = f"{argv[0]}: {'command not found' if missing and '/' not in argv[0] else error.strerror}"
        print(plain(output), file=sys.stderr)
        code = 127 if missing else 126
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return Ended(128 - code if code < 0 else code, output, bool(received) or -code in _SIGNALS)


def _windows_command(argv: Sequence[str]) -> str:
    """Windows itself finds only `.exe` files, but `npm`, `mvn` and many others are batch files."""
    words = [shutil.which(argv[0]) or argv[0], *argv[1:]]
    if not words[0].lower().endswith((".bat", ".cmd")):
        return subprocess.list2cmdline(argv)
    # cmd reads a batch file's arguments. Quotes keep `&` and `>` as text, but nothing protects these.
    if re.search(r'["\r\n]|%.*%', " ".join(words)):
        raise OSError(errno.EINVAL, "a batch file cannot be given a double quote, a line break or %NAME%")
    return " ".join(
        word if re.fullmatch(r"[\w./:\\@+-]+", word) else '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'
        for word in words
    )


def _wait(process: "subprocess.Popen[bytes]") -> tuple[int, str]:
    output = _Output()
    pairs = ((process.stdout, sys.stdout), (process.stderr, sys.stderr))
    threads = [threading.Thread(target=output.copy, args=pair, daemon=True) for pair in pairs]
    for thread in threads:
        thread.start()
    code = process.wait()
    for thread in threads:
        thread.join(DRAIN_SECONDS)
        while thread.is_alive() and output.writing:  # a slow reader, such as a pager
            thread.join(DRAIN_SECONDS)
    return code, output.text()
