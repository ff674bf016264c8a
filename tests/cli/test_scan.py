import gzip
import json
import shutil

from support import EXAMPLES, SHARED, bad, needs_shared, no_program, ok, play


def lines(*calls, run="r1"):
    return "".join(json.dumps({"run": run, **call}) + "\n" for call in calls)


def counts(report):
    return [report[name] for name in ("runs", "calls", "failures", "drafts")]


def test_the_first_report_ranks_the_waste_and_names_the_next_command(cli):
    shown = " ".join(cli("scan", EXAMPLES).stdout.split())
    assert "Read 129 new calls in 17 runs; 36 failed." in shown
    assert "`rg` is not installed 3 3 327 ms 33k use `grep -r` instead of `rg` (3/3)" in shown
    assert shown.index("Nothing answers") < shown.index("`rg` is not")
    assert "Next: `hotstove brief" in shown
    assert "Then: `hotstove review`" in shown


def test_a_shared_recipe_is_printed_once_and_the_next_step_shows_it(cli):
    shown = " ".join(cli("scan", EXAMPLES.parent / "monorepo.jsonl").stdout.split())
    assert shown.count("export SHIPIT_TEAM") == 1
    assert shown.count("the same as for") == 2
    assert "Next: `hotstove brief --project shop`" in shown
    assert "export SHIPIT_TEAM" in cli("brief", "--project", "shop").stdout


def test_drafts_without_a_remedy_are_counted_apart(cli, tmp_path):
    file = tmp_path / "calls.jsonl"
    file.write_text(lines(*[no_program("rg x")] * 3))
    for shown in (cli("scan", file).stdout, cli("status").stdout):
        assert "1 draft with no known remedy" in shown
        assert "drafted skill" not in shown
    assert cli("status", "--json").items() >= {"drafts": 0, "drafts_without_remedy": 1}.items()


def test_nothing_is_counted_twice(cli, tmp_path):
    file = tmp_path / "calls.jsonl"
    file.write_text(lines(no_program("rg x"), no_program("rg x")))
    assert counts(cli("scan", file, "--json")) == [1, 2, 2, 0]
    assert counts(cli("scan", file, "--json")) == [0, 0, 0, 0]
    file.write_text(file.read_text() + lines(no_program("rg x"), ok("ls")))
    assert counts(cli("scan", file, "--json")) == [0, 2, 1, 1]
    (tmp_path / "copy.gz").write_bytes(gzip.compress(file.read_bytes()))
    assert counts(cli("scan", tmp_path, "--json")) == [0, 0, 0, 0]
    assert cli("causes", "--json")[0]["failures"] == 3


def test_bad_input_is_counted_and_named_and_the_rest_is_read(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        lines(ok("ls")) + "{broken\n" + lines(ok("pwd") | {"tool": "t" * 5000}, ok("id"))
    )
    (tmp_path / "notes.txt").write_text("not a transcript")
    result = cli("scan", tmp_path)
    assert "Read 2 new calls" in result.stdout
    for part in ("Skipped 3", "a.jsonl, line 2: not JSON", "notes.txt: not", "`tool`"):
        assert part in result.stderr
    assert "does not exist" in cli("scan", tmp_path / "absent", code=2).stderr


def test_by_default_it_reads_the_installed_agents_folders(cli, home):
    assert "No transcripts were found" in cli("scan").stderr
    shutil.copytree(EXAMPLES / "codex", home / ".codex" / "sessions")
    assert cli("scan", "--json")["runs"] == 4


def test_causes_status_and_brief(cli):
    cli("scan", EXAMPLES)
    causes = cli("causes", "--json")
    assert [cause["runs"] for cause in causes] == sorted((cause["runs"] for cause in causes), reverse=True)
    assert causes[0]["fix"].items() >= {"text": "use `python3` instead of `python`", "risk": "low"}.items()
    shown = cli("causes", causes[0]["id"][:6]).stdout
    assert "the kind `missing-command` and the subject `python`" in shown
    assert "python: command not found" in shown
    assert "no cause has the id" in cli("causes", "zz", code=2).stderr
    assert len(cli("causes", "--project", "blog", "--json")) < len(causes)
    status = cli("status", "--json")
    assert (
        sum(tool["failures"] for tool in status["tools"]) == sum(w["failures"] for w in status["weeks"]) == 36
    )
    assert "Commonest errors" in cli("status").stdout
    assert "use `python3`" in cli("brief", "--project", "shop").stdout


def test_tool_output_stays_text_in_the_terminal(cli, memory):
    play(memory, "run", bad("odd", "Error: [bold red]x[/] \x1b]0;title\x07\x1b[2J :smile:"))
    shown = cli("causes", cli("causes", "--json")[0]["id"]).stdout
    assert "[bold red]x[/]" in shown
    assert "\x1b" not in shown


def test_a_fault_of_ours_is_a_message_and_a_log_entry(cli, home, monkeypatch):
    monkeypatch.setattr("hotstove.cli.status._report", lambda *_: 1 / 0)
    assert "a fault in hotstove (ZeroDivisionError" in cli("status", code=1).stderr
    assert "status.py" in (home / "hotstove" / "errors.log").read_text()


@needs_shared
def test_the_fixes_in_real_runs_are_found_and_the_non_fixes_are_not(cli):
    assert cli("scan", SHARED / "runs" / "calls", "--json")["calls"] == 58_983
    causes = cli("causes", "--json")

    def fixes(words):
        return [cause["fix"] and cause["fix"]["text"] for cause in causes if words in cause["summary"]]

    for words, fix in {
        "externally managed": "--break-system-packages",
        "`numpy.distutils`": "python3.9 -m venv",  # on Python 3.12, `numpy<2` does not bring it back
        "not a git repository": "git -C repo",
        "`rg` is not": "grep -R",
        "has not been read": "read the file first",
        "`--element`": "--uid",
        "parentheses": "URL in quotes",
    }.items():
        assert fix in fixes(words)[0]
    assert set(fixes("corrupt objects")) == set(fixes("sum-up-spec.k")) == {None}
