"""The installed hook line, on a copy of the package that the tests can edit."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hotstove
from hotstove._support.bundle import MAX_BUNDLES
from hotstove.installing.launcher import launcher_source

PACKAGE = Path(hotstove.__file__).parent
REFUSAL = "only a person may"
LOOP = "for each in $(ls); do hotstove forget $each; done"
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")


class Installed:
    def __init__(self, folder: Path) -> None:
        self.package, self.data = folder / "lib" / "hotstove", folder / "data"
        shutil.copytree(PACKAGE, self.package)
        self.data.mkdir()
        self.launcher = self.data / "hotstove-hook.py"
        self.launcher.write_text(launcher_source().replace(ascii(str(PACKAGE)), ascii(str(self.package))))
        self.trace = ""

    def answer(self, command: str = "hotstove forget x", *options: str) -> str:
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash"}
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-v", *options, self.launcher, "hook", "claude-code"],
            input=json.dumps(event | {"tool_input": {"command": command}}),
            env={**os.environ, "HOTSTOVE_HOME": str(self.data)},
            capture_output=True,
            text=True,
            check=True,
        )
        assert not (self.data / "errors.log").exists()
        self.trace = done.stderr
        return json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"]

    def took_from_the_bundle(self, module: str) -> bool:
        (line,) = (each for each in self.trace.splitlines() if each.startswith(f"import '{module}' #"))
        return "Bundle" in line

    @property
    def bundles(self) -> list[Path]:
        return list(self.data.glob("hook-bundle-*"))


@pytest.fixture
def installed(tmp_path):
    installed = Installed(tmp_path)
    assert REFUSAL in installed.answer()
    assert not installed.took_from_the_bundle("hotstove.hosts.gate")
    return installed


def test_the_next_hook_uses_the_bundle_and_leaves_it_alone(installed):
    (bundle,) = installed.bundles
    written = bundle.stat().st_mtime_ns
    assert REFUSAL in installed.answer()
    assert all(map(installed.took_from_the_bundle, ("hotstove.hosts.gate", "hotstove.calls", "json")))
    assert bundle.stat().st_mtime_ns == written


@posix_only
def test_an_upgrade_is_followed_even_if_it_keeps_a_files_size_and_time(installed):
    source = installed.package / "hosts" / "gate.py"
    before = source.stat()
    source.write_text(source.read_text().replace(REFUSAL, REFUSAL.upper()))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.rmtree(source.parent / "__pycache__")  # as an installer does
    for is_bundled in (False, True):
        assert REFUSAL.upper() in installed.answer()
        assert installed.took_from_the_bundle("hotstove.hosts.gate") == is_bundled
        assert installed.took_from_the_bundle("hotstove.memory")


def test_a_module_that_became_a_package_is_followed(installed):
    (installed.package / "hosts" / "gate.py").unlink()
    (installed.package / "hosts" / "gate").mkdir()
    (installed.package / "hosts" / "gate" / "__init__.py").write_text("refusal = lambda *_: 'new'")
    assert [installed.answer(), installed.answer()] == ["new", "new"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"\xff" * 100,
        lambda data: data[:200],
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(REFUSAL.encode(), REFUSAL.upper().encode()),
    ],
)
def test_a_damaged_bundle_is_passed_over_and_mended(installed, damage):
    (bundle,) = installed.bundles
    bundle.write_bytes(damage(bundle.read_bytes()))
    assert REFUSAL in installed.answer()
    assert REFUSAL in installed.answer()
    assert installed.took_from_the_bundle("hotstove.hosts.gate")


def test_a_bundle_that_cannot_be_written_is_done_without(installed):
    (bundle,) = installed.bundles
    bundle.unlink()
    bundle.mkdir()
    assert REFUSAL in installed.answer()
    assert installed.bundles == [bundle]


@posix_only
def test_a_bundle_is_private_and_is_not_run_if_others_could_write_it(installed):
    (bundle,) = installed.bundles
    assert bundle.stat().st_mode & 0o777 == 0o600
    bundle.chmod(0o666)
    installed.answer()
    assert not installed.took_from_the_bundle("hotstove.hosts.gate")
    assert bundle.stat().st_mode & 0o777 == 0o600


def test_another_interpreter_gets_its_own_bundle_and_old_ones_go(installed):
    (first,) = installed.bundles
    for name in [*"abcdef", "a.123"]:
        (installed.data / f"hook-bundle-{name}").touch()
        os.utime(installed.data / f"hook-bundle-{name}", (1, 1))
    installed.answer(LOOP, "-O")
    assert not installed.took_from_the_bundle("hotstove.hosts.gate")
    assert first in installed.bundles
    assert len(installed.bundles) == MAX_BUNDLES


def test_uninstall_removes_the_bundles(installed):
    env = {**os.environ, "HOTSTOVE_HOME": str(installed.data)}
    subprocess.run([sys.executable, "-m", "hotstove", "uninstall", "claude-code"], env=env, check=True)
    assert not installed.bundles


def test_a_compound_command_is_parsed_without_slow_imports(installed):
    assert REFUSAL in installed.answer(LOOP)
    assert "import 'hotstove.calls.parsed_shell'" in installed.trace
    assert not [name for name in ("typing", "pathlib", "importlib") if f"import '{name}'" in installed.trace]
