"""A run's timeline, the links into it, and the paging of lists, in a browser."""

import json
import time

import pytest
from support import (
    NO_TARGET,
    PYTHON_THEN_PYTHON3,
    Agent,
    bad,
    no_module,
    no_program,
    ok,
    play,
    play_runs,
    tool,
)

from hotstove.hosts.hook import respond
from hotstove.memory import store_of

NO = "The user doesn't want to proceed with this tool use. The tool use was rejected."
STOPS = {
    "npm test": (NO, "refused"),
    "sleep 99": ("[Request interrupted by user for tool use]", "interrupted"),
    "make all": ("Cancelled: parallel tool call Bash(ls) errored", "cancelled"),
}
SHOWN_STOPS = [f"{how} {command}" for command, (_, how) in STOPS.items()]
NOON = 1_767_268_800  # 2026-01-01 12:00 UTC


@pytest.fixture
def page(page):
    page.goto("/sign-in?token=review-token")
    return page


def texts(page, selector):
    return [" ".join(each.split()) for each in page.locator(selector).all_inner_texts()]


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def write_lines(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def test_calls_that_the_library_reports_as_stopped_do_not_look_like_successes(page, memory):
    stopped = [bad(command, text) for command, (text, _) in STOPS.items()]
    mention = ok("grep -r cancelled .", "log.txt: the user cancelled the order")
    play(memory, "run", *stopped, ok("make docs", NO), bad("sleep 9", "", 130), mention, bad("grep x a", ""))
    page.goto("/run?id=run")
    assert texts(page, "li.stopped > div") == [*SHOWN_STOPS, "refused make docs", "interrupted sleep 9"]
    assert texts(page, "#call-6 .tag, #call-7 .tag") == ["answered no"]


def test_stopped_calls_from_hooks_and_from_the_transcript_show_once(page, cli, project, tmp_path):
    def send(session, event, **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(project), **fields}
        respond("claude-code", json.dumps(payload).encode())

    def call(command):
        return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": command.split()[0]}

    def records(session):
        for command, (text, _) in STOPS.items():
            use = {
                "type": "tool_use",
                "id": command.split()[0],
                "name": "Bash",
                "input": {"command": command},
            }
            result = {"type": "tool_result", "tool_use_id": use["id"], "content": text, "is_error": True}
            for role, block in (("assistant", use), ("user", result)):
                message = {"role": role, "content": [block]}
                yield {"type": role, "sessionId": session, "uuid": role + command, "message": message}

    send("live", "PostToolBatch", tool_calls=[call("npm test") | {"tool_response": NO}])
    send("live", "PostToolUseFailure", **call("sleep 99"), is_interrupt=True)
    cancelled = f"<tool_use_error>{STOPS['make all'][0]}</tool_use_error>"
    send("live", "PostToolBatch", tool_calls=[call("make all") | {"tool_response": cancelled}])
    page.goto("/run?id=claude-code:live")
    assert texts(page, "li.stopped > div") == SHOWN_STOPS
    for session, times in (("live", 3), ("read", 0)):
        assert (
            cli("scan", write_lines(tmp_path / f"{session}.jsonl", records(session)), "--json")["calls"] == 0
        )
        page.goto(f"/run?id=claude-code:{session}")
        assert texts(page, "li.stopped > div") == SHOWN_STOPS
        assert page.locator(".timeline time").count() == times
    assert cli("why", "--json") is None


def test_only_the_call_that_fixed_a_failure_is_marked_with_links_both_ways(page, memory):
    app = no_module("python3 app.py", "flask")
    calls = (app, app, ok("ls"), ok("pip install flask"), ok("python3 app.py"), NO_TARGET, ok("git status"))
    play(memory, "run", *calls, *PYTHON_THEN_PYTHON3)
    page.goto("/run?id=run")
    assert [each.get_attribute("id") for each in page.locator("li.fix").all()] == ["call-4", "call-9"]
    assert texts(page, "#call-4 .link") == ["fix It fixed the failure of call 1 and call 2"]
    assert not texts(page, "#call-6 .link, #call-7 .link")
    page.locator("#call-2").get_by_role("link", name="call 4").click()
    assert page.locator("li:target").get_attribute("id") == "call-4"
    page.locator("#call-4").get_by_role("link", name="call 1").click()
    assert page.locator("li:target").get_attribute("id") == "call-1"


def test_a_plain_retry_or_a_refused_call_is_no_fix(page, memory):
    fetch = "curl https://example.com/a"
    play(memory, "run", bad(fetch, "curl: (56) Recv failure: Connection reset by peer", 56), ok(fetch))
    play(memory, "run", no_program("python app.py"), ok("python3 app.py", NO))
    page.goto("/run?id=run")
    assert (page.locator("li.failed").count(), page.locator(".timeline .link").count()) == (2, 0)


def test_the_read_that_a_write_needed_is_its_fix(page, memory):
    unread = tool(
        "Write", "File has not been read yet. Read it first before writing to it.", file_path="a.md"
    )
    reads = (tool("Read", file_path="other.txt"), tool("Read", file_path="a.md"))
    play(memory, "run", unread, *reads, tool("Write", file_path="a.md"))
    page.goto("/run?id=run")
    assert [each.get_attribute("id") for each in page.locator("li.fix").all()] == ["call-3"]


def test_a_fix_on_the_next_page_is_linked(page, memory):
    play(memory, "run", *[ok("ls")] * 199, *PYTHON_THEN_PYTHON3)
    page.goto("/run?id=run")
    follow(page, "call 201")
    assert "python3 app.py" in page.inner_text("li.fix[aria-current]")
    follow(page, "call 200")
    assert "python app.py" in page.inner_text("li.failed[aria-current]")


def test_rows_show_the_time_seconds_and_tokens_that_are_known(page, cli, tmp_path):
    known = {"at": NOON + 5, "seconds": 49, "tokens": 1200}
    calls = [{"run": "run", **ok("make"), **known}, {"run": "run", **ok("ls")}]
    cli("scan", write_lines(tmp_path / "calls.jsonl", calls))
    page.goto("/run?id=run")
    assert texts(page, "#call-1 .when > *") == ["12:00:05", "49 s", "1.2k tokens"]
    assert texts(page, "#call-2 .when") == [""]


def test_a_hold_links_to_its_cause_or_its_lesson(page, memory):
    lesson = memory.teach("Never stash.", avoid="git stash", project="shop")
    for number in range(25):
        memory.teach(f"Rule number {number}.", avoid=f"frob{number}", project="shop")
    agent = Agent(memory)
    agent.is_stuck_on(NO_TARGET)
    assert agent.does(ok("git stash")).held
    page.goto("/run?id=run")
    with page.expect_navigation():
        page.locator("li.decision").get_by_role("link", name="release").last.click()
    assert "release" in page.inner_text("h1")
    page.go_back()
    follow(page, "See the lesson")
    assert lesson in page.inner_text(":target")


def test_a_cause_opens_its_run_at_the_call_that_failed(page, memory):
    cause = play(memory, "run", *[ok("ls")] * 206, no_program("rg x"), *[ok("ls")] * 60)[206].cause
    page.set_viewport_size({"width": 375, "height": 250})
    page.goto(f"/causes/{cause.id}")
    follow(page, "run, call 207")
    marked = page.locator("li[aria-current]")
    assert marked.get_attribute("id") == "call-207"
    assert 0 <= marked.bounding_box()["y"] < 200
    assert marked.evaluate("row => getComputedStyle(row).outlineStyle") == "solid"


def test_long_run_names_can_be_told_apart(page, memory):
    names = [f"{'nightly/' * 15}{number}{'/shard' * 15}" for number in range(2)]
    cause = [play(memory, name, no_program("rg x"))[0].cause for name in names][-1]
    page.set_viewport_size({"width": 375, "height": 700})
    for path in ("/runs", f"/causes/{cause.id}"):
        page.goto(path)
        assert all(name in page.inner_text("main") for name in names)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_example_of_a_fix_shows_the_step_between(page, memory, cli):
    calls = (no_module("python3 app.py", "flask"), ok("pip install flask"), ok("python3 app.py"))
    cause = play_runs(memory, 2, *calls)
    page.goto(f"/causes/{cause.id}")
    assert texts(page, ".example") == [
        "failed python3 app.py then pip install flask (after that, the failed call worked)"
    ]
    assert "failed: python3 app.py\n    then:   pip install flask\n" in cli("causes", cause.id).stdout


def test_a_run_of_exactly_one_page_has_no_next_page_and_keeps_its_last_hold(page, memory):
    play(memory, "run", *[ok("ls")] * 198)
    Agent(memory).is_stuck_on(NO_TARGET)
    assert store_of(memory).runs.get("run").calls == 200
    page.goto("/run?id=run")
    assert page.locator(".pager").count() == 0
    assert "held" in texts(page, ".timeline li")[-1]


@pytest.mark.parametrize("of_a_cause", [False, True])
def test_a_new_run_does_not_shift_the_pages(page, memory, of_a_cause):
    def names():
        return [each.partition(",")[0] for each in texts(page, "main a[href^='/run?']")]

    for number in range(50):  # ten share each time, so that a page ends among equals
        cause = play(memory, f"run-{number:02}", no_program("rg x"), at=NOON - number // 10)[0].cause
    path, expected = (
        f"/causes/{cause.id}" if of_a_cause else "/runs",
        [f"run-{each:02}" for each in range(50)],
    )
    page.goto(f"{path}?offset=25")
    assert names() == expected[25:]
    page.goto(path)
    play(memory, "new", no_program("rg x"), at=time.time())
    follow(page, "Next")
    assert names() == expected[25:]
    assert page.get_by_role("link", name="Next").count() == 0
    follow(page, "Previous")
    assert names() == expected[:25]
    follow(page, "Previous")
    assert names() == ["new", *expected[:24]]
    assert page.goto(f"{path}?after=nonsense").status == 422


def test_a_new_cause_does_not_shift_the_pages(page, memory):
    play(memory, "run", *(no_program(f"frob{chr(97 + number)} x") for number in range(26)))
    page.goto("/causes")
    first = texts(page, "tbody a.title")
    play_runs(memory, 3, no_program("rg x"))
    follow(page, "Next")
    (last,) = texts(page, "tbody a.title")
    assert last not in first


def test_a_title_is_not_cut_inside_its_code(page, memory, cli):
    path = "/".join(["folder"] * 25) + "/a.txt"
    play_runs(memory, 2, bad(f"cat {path}", f"cat: {path}: No such file or directory"))
    page.goto("/causes?state=all")
    assert texts(page, "tbody a.title code") == [path]
    assert "`" not in page.inner_text("tbody a.title")
    assert cli("causes", "--all").stdout.partition("\n\n")[0].count("`") == 2
