"""Small versions of benchmarks/no_drops.py."""

import subprocess
import sys

import pytest
from support import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and process groups")


def benchmark(*arguments):
    done = subprocess.run(
        [sys.executable, ROOT / "benchmarks" / "no_drops.py", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_event_is_stored_during_a_scan_and_an_import():
    assert "Sent 48 events; stored 48." in benchmark("load", "4", "12", "2000")


def test_a_killed_hook_or_import_loses_nothing():
    report = benchmark("kills", "20")
    assert "Killed 20 hooks" in report and "lost 0." in report
