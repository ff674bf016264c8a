"""The examples in the docs run, and their links and commands exist."""

import re
import shlex
import subprocess
import sys

import click
import pytest
from support import ROOT

from hotstove.cli.main import commands
from hotstove.settings import Settings, load_settings

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}

pytestmark = pytest.mark.engines("sqlite")


def blocks(language, page=None):
    texts = [PAGES[page]] if page else PAGES.values()
    return [block for text in texts for block in re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)]


def printed(block, command):
    """What the docs show under a command."""
    return block.partition(f"$ {command}\n")[2].partition("\n$ ")[0]


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.partition("\n")[0])
def test_python_examples_run(code, project):
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_readme_shows_real_output(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "120")
    shown = "".join(blocks("console", "README.md"))
    for command in ("scan examples/monorepo.jsonl", "brief --project shop", "install claude-code"):
        real = " ".join(cli(*command.split()).output.split())
        lines = [
            line
            for line in printed(shown, f"hotstove {command}").splitlines()
            if "…" not in line and "──" not in line
        ]
        assert lines
        assert [line for line in lines if " ".join(line.split()) not in real] == []


def test_the_readme_links_every_page():
    assert set(PAGES) - set(re.findall(r"\]\(([^)#]*)", PAGES["README.md"])) == {"README.md"}


def test_the_guide_shows_real_output(cli, home, monkeypatch):
    """Follows the guide's commands in their order. In what it shows, `…` stands for any text."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("LOCALAPPDATA", str(home))
    steps = re.split(r"(?m)^\$ ", "".join(blocks("console", "docs/guide.md")))[1:]
    assert steps
    for step in steps:
        command, _, shown = step.partition("\n")
        program, *arguments = [word.replace("~", str(home)) for word in command.split()]
        if program == "export":
            monkeypatch.setenv(*arguments[0].split("=", 1))
        elif program == "unset":
            monkeypatch.delenv(arguments[0])
        else:
            assert program == "hotstove"
            real = cli(*arguments).stdout.replace(str(home), "~").replace("\\", "/")
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("…"))
            assert re.fullmatch(pattern, " ".join(real.split())), f"$ {command}\n{real}"
    assert not list(home.rglob("published/*/SKILL.md"))
    assert not (home / ".claude" / "settings.json").exists()


def test_the_protocols_packets_work_in_their_order(cli, project):
    for block, code in zip(blocks("yaml", "docs/protocol.md"), (0, 1, 0), strict=True):
        cli(block.split()[2], "-", input=block, code=code)


def test_the_protocols_commands_print_what_is_shown(project):
    for step in re.split(r"(?m)^\$ ", "".join(blocks("console", "docs/protocol.md")))[1:]:
        command, *shown = step.splitlines()
        line = re.sub("^hotstove", f"{shlex.quote(sys.executable)} -m hotstove", command)
        done = subprocess.run(line, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert [part for each in shown for part in each.split("…") if part not in done.stdout] == []


def test_the_settings_shown_are_all_the_defaults(configure):
    (block,) = blocks("toml", "docs/settings.md")
    configure(block)
    assert load_settings() == Settings()
    assert set(re.findall(r"(?m)^(\w+) =", block)) == set(Settings._fields) - {"problems"}


def test_the_plain_formats_example_scans(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text(blocks("json", "docs/transcripts.md")[0])
    assert cli("scan", tmp_path, "--json")["failures"] == 1


def test_the_servers_example_is_accepted(store_location):
    from starlette.testclient import TestClient

    from hotstove.server.access import Access
    from hotstove.server.app import create_app
    from hotstove.server.stores import Stores

    _, url, _, _, _, body = shlex.split(blocks("sh", "docs/server.md")[0])
    headers = {"Authorization": "Bearer agent", "Content-Type": "application/json"}
    with TestClient(create_app(Stores(Settings()), Access("agent", "review"), 60)) as client:
        assert client.post(f"http://{url}", content=body, headers=headers).json()["cause"]["subject"] == "rg"


@pytest.mark.parametrize("page", PAGES)
def test_links_commands_and_flags_exist(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
            target,
            anchor,
        )
    for name, rest in re.findall(r"(?:`|\$ )hotstove ([a-z]+)([^`\n]*)", PAGES[page]):
        command = commands.get_command(click.Context(commands), name)
        assert command, name
        known = {flag for parameter in command.params for flag in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= known | {"--help"}, (name, rest)
