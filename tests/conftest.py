import json
import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from hotstove import Memory
from hotstove.cli.main import commands

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

POSTGRES = os.environ.get("HOTSTOVE_TEST_POSTGRES")
HOST_FOLDERS = (
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_",
    "GEMINI_CLI_HOME",
    "OPENCODE_",
    "XDG_",
    "COLUMNS",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, store or agents."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("HOTSTOVE_", *HOST_FOLDERS)) and not name.startswith("HOTSTOVE_TEST_"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name, inner in (("APPDATA", "Roaming"), ("LOCALAPPDATA", "Local")):
        monkeypatch.setenv(name, str(folder / "AppData" / inner))
    monkeypatch.setenv("HOTSTOVE_HOME", str(folder / "hotstove"))
    return folder


@pytest.fixture(autouse=os.name == "nt")
def skip_without_links(monkeypatch):
    """Skips a test at its first symbolic link, if this system makes none."""
    make = os.symlink

    def symlink(target, link, *more, **options):
        if str(link).endswith("current"):  # pytest's own, to its latest temporary folder
            return
        try:
            make(target, link, *more, **options)
        except OSError as error:
            if error.winerror != 1314:
                raise
            pytest.skip("this user of Windows lacks the privilege to make symbolic links")
        if not os.path.islink(link):
            pytest.skip("Wine says that it made a symbolic link, but makes none")

    monkeypatch.setattr(os, "symlink", symlink)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The folder of a repository, which is also the working directory."""
    folder = tmp_path.resolve() / "shop"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def pytest_generate_tests(metafunc):
    """Where there is a PostgreSQL, every test that uses a store runs on both, unless it says `engines`."""
    if "store_location" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("engines")
        both = ("sqlite", "postgres") if POSTGRES else ("sqlite",)
        metafunc.parametrize("store_location", mark.args if mark else both, indirect=True)


@pytest.fixture
def store_location(request, home, monkeypatch):
    """Where this test's store is. None is the default SQLite file."""
    if request.param == "sqlite":
        yield None
        return
    if not POSTGRES:
        pytest.skip("needs PostgreSQL: run the tests through tests/postgres.py")
    import psycopg

    schema = f"test_{os.urandom(6).hex()}"
    url = (
        f"{POSTGRES}?options=-csearch_path%3D{schema}%20-csynchronous_commit%3Doff&application_name={schema}"
    )
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
    monkeypatch.setenv("HOTSTOVE_DB", url)
    yield url


@pytest.fixture
def memory(store_location):
    with Memory(live=False) as opened:
        yield opened


@pytest.fixture
def live(store_location, project):
    with Memory() as opened:
        yield opened


@pytest.fixture
def configure(home):
    def write(text):
        (home / "hotstove").mkdir(exist_ok=True)
        (home / "hotstove" / "settings.toml").write_text(text, encoding="utf-8")

    return write


@pytest.fixture
def cli(store_location):
    """Runs a command and checks its exit code. With --json it returns the value, else the result."""

    def run(*arguments, code=0, input=None):
        result = CliRunner().invoke(
            commands, [str(each) for each in arguments], input, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments and code != 2 else result

    return run
