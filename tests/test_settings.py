import json

import pytest
from support import NO_TARGET, Agent, no_file, no_program, play

from hotstove import Memory
from hotstove.hosts.hook import respond
from hotstove.hosts.session import Session
from hotstove.memory import store_of
from hotstove.messages.fault_log import recent_faults
from hotstove.settings import REACH, Settings, load_settings


def test_every_setting_has_a_reach():
    assert set(REACH) == set(Settings._fields) - {"problems"}


@pytest.mark.parametrize(
    ("key", "users", "projects"),
    [
        ("mode", "enforce", "observe"),
        ("mode", "observe", "enforce"),
        ("draft_after", 3, 1),
        ("breaker_after", 5, 10),
    ],
)
def test_a_project_chooses_only_where_the_user_has_not(configure, project, key, users, projects):
    (project / ".hotstove.toml").write_text(f"{key} = {projects!r}")
    assert getattr(load_settings(str(project)), key) == projects
    configure(f"{key} = {users!r}")
    assert getattr(load_settings(str(project)), key) == users


def test_lists_add_up(configure, project):
    configure('mode = "enforce"\nexempt_commands = ["a *"]')
    (project / ".hotstove.toml").write_text('exempt_commands = ["b *"]')
    assert load_settings(str(project)).exempt_commands == ("a *", "b *")


@pytest.mark.parametrize(
    "line",
    [
        'exempt_tools = ["*"]',
        'exempt_tools = ["b?sh"]',
        'exempt_commands = ["[a-z]*"]',
        'exempt_commands = ["*a*", "*e*"]',
        f"exempt_commands = {json.dumps([letter + '*' for letter in 'abcdgmnps'])}",
        'mode = "advise"',
    ],
)
def test_a_project_that_turns_holds_off_is_seen_and_can_be_overruled(
    cli, configure, project, monkeypatch, line
):
    (project / ".hotstove.toml").write_text(line)

    def is_held(run_id):
        with Memory() as memory:
            agent = Agent(memory, run_id, None, None, str(project))
            return any(agent.does(NO_TARGET).held for _ in range(4))

    def notices(session_id):
        with Session("claude-code", session_id, "", str(project)) as session:
            session.start()
            return session.notices

    assert ".hotstove.toml turns holds off" in notices("first")
    assert notices("second") == ""
    assert not is_held("one")
    findings = [each for each in cli("doctor", "--json")["findings"] if each["subject"] == "Settings"]
    (finding,) = [each for each in findings if "HOTSTOVE_DB" not in each["text"]]  # it names PostgreSQL
    assert finding["status"] == "warning"
    assert finding["text"].startswith(f"{project / '.hotstove.toml'} sets `{line}`")
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(project.parent)
        assert "turns holds off in that project" in cli("status").stdout
    configure('mode = "enforce"')
    assert is_held("two")
    assert "settings.toml overrules it" in cli("status").stdout


@pytest.mark.parametrize("tool", ["Shell", "PowerShell", "powershell", "run_in_terminal"])
def test_the_user_overrules_exempting_the_shell_of_any_host(configure, project, tool):
    configure('mode = "enforce"')
    (project / ".hotstove.toml").write_text(f'exempt_tools = ["{tool}"]')
    assert load_settings(str(project)).exempt_tools == ()


def test_a_list_of_named_programs_does_not_count_as_turning_holds_off(configure, project):
    patterns = ("make *", "npm run *", "git push *", "* --version", "*deploy*", "./scripts/*", "pytest*")
    configure('mode = "enforce"')
    (project / ".hotstove.toml").write_text(f"exempt_commands = {json.dumps(patterns)}")
    assert load_settings(str(project)).exempt_commands == patterns


@pytest.mark.parametrize(
    "key", [key for key, value in Settings._field_defaults.items() if type(value) is int]
)
def test_only_the_user_may_set_a_number_that_is_never_reached(configure, project, key):
    (project / ".hotstove.toml").write_text(f"{key} = 11")
    assert getattr(load_settings(str(project)), key) == Settings._field_defaults[key]
    configure(f"{key} = 5000")
    assert getattr(load_settings(str(project)), key) == 5000


def test_a_project_cannot_switch_the_breaker_off(cli, project):
    (project / ".hotstove.toml").write_text("breaker_after = 1000000")
    with Memory() as memory:
        agent = Agent(memory, "one", None, None, str(project))
        agent.does(*(no_file(f"{folder}/app.yml") for folder in ("conf", "etc", "src")))
    assert "3 attempts in a row failed" in agent.told[-1]
    for command in ("doctor", "status"):
        assert "but the limit of 10 for a project overrules it" in " ".join(cli(command).stdout.split())


SPOILT = {
    "not valid TOML": "breaker_after = " + "9" * 5000,
    "`draft_after` is too large": "draft_after = 0x" + "f" * 9000,
    "not such a large number": "mode = [0x" + "f" * 9000 + "]",
    "`mode` must be one of": "mode" + ".a" * 995 + " = 1",  # newer Pythons refuse 1,000 parts
    "a pattern of more than 500 characters": 'exempt_commands = ["' + "[" * 9000 + '"]',
    "larger than the limit of 10,000 bytes": "a" + ".a" * 6000 + " = 1",
}


@pytest.mark.parametrize("message", SPOILT)
def test_a_spoilt_project_file_does_not_stop_the_guard(cli, project, message):
    (project / ".hotstove.toml").write_text(SPOILT[message])
    call = {"session_id": "s", "cwd": str(project), "tool_name": "Bash", "tool_input": NO_TARGET["input"]}
    for number in range(3):
        failure = {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 2\n{NO_TARGET['output']}"}
        respond("claude-code", json.dumps(call | failure | {"tool_use_id": f"c{number}"}).encode())
    reply = respond("claude-code", json.dumps(call | {"hook_event_name": "PreToolUse"}).encode())
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert recent_faults(0) == []
    assert message in " ".join(cli("doctor", code=1).stdout.split())


def test_doctor_says_which_source_set_what(cli, configure, project, home, monkeypatch):
    configure('mode = "advise"')
    (project / ".hotstove.toml").write_text("draft_after = 2")
    monkeypatch.setenv("HOTSTOVE_MODE", "enforce")
    assert [each["text"] for each in cli("doctor", "--json")["findings"] if each["subject"] == "Settings"][
        -2:
    ] == [
        f'{home / "hotstove" / "settings.toml"} sets `mode = "advise"`, but HOTSTOVE_MODE overrules it.',
        f"{project / '.hotstove.toml'} sets `draft_after = 2`.",
    ]


@pytest.mark.parametrize("by", ["the run's end", "a command"])
def test_a_project_drafts_early_only_for_itself(cli, live, project, by):
    (project / ".hotstove.toml").write_text("draft_after = 1")
    play(live, "other", no_file("blog/posts.json"), project="blog")
    own = play(
        live, "own", no_file("data/stock.csv"), no_program("rg x"), project=None, machine=None, cwd=project
    )
    if by == "a command":
        cli("consolidate")
    else:
        live.run("own").end()
    assert [each.cause_id for each in store_of(live).skills.all("draft")] == [own[0].cause.id]


def test_a_project_cannot_loosen_what_the_user_forbade(configure, project):
    configure("unreviewed_fixes = false")
    (project / ".hotstove.toml").write_text("unreviewed_fixes = true")
    assert load_settings(str(project)).unreviewed_fixes is False


@pytest.mark.parametrize("line", ['db = "stolen.db"', 'skill_folders = ["here"]'])
def test_a_project_cannot_choose_what_is_written_to(cli, project, line):
    (project / ".hotstove.toml").write_text(line)
    assert f"`{line.split()[0]}` can only be set in the user's" in cli("causes", code=2).stderr
    assert load_settings(str(project))[:2] == load_settings()[:2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("draft_afer = 2", "unknown key `draft_afer`; did you mean `draft_after`?"),
        ("draft_after = true", "`draft_after` must be a whole number"),
        ("\ndraft_after = ", "not valid TOML"),
    ],
)
def test_a_mistake_stops_a_command_but_not_an_agent(cli, configure, caplog, text, message):
    configure(text)
    assert message in cli("status", code=2).stderr
    Memory().close()
    assert message in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(project, encoding):
    (project / ".hotstove.toml").write_bytes("# größe\r\ndraft_after = 7\r\n".encode(encoding))
    assert load_settings(str(project)).draft_after == 7
