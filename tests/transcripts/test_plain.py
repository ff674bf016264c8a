import pytest
from transcripts.samples import EPOCH, TIME, calls_of, jsonl, plain, read_bytes


def test_every_field(tmp_path):
    fields = {"output": "no", "exit_code": 2, "cwd": "/a", "project": "p", "machine": "m", "user_turn": True}
    (call,) = calls_of(
        tmp_path, plain(ok=False, call_id=7, at=TIME, turn=0, other=1, seconds=1.5, tokens=90, **fields)
    )
    assert call == (
        "r",
        "7",
        "bash",
        {"command": "ls"},
        False,
        "no",
        2,
        "/a",
        "p",
        "m",
        EPOCH,
        "0",
        True,
        None,
        None,
        1.5,
        90,
        (),
    )


@pytest.mark.parametrize(
    "at", [EPOCH, EPOCH * 1000, str(EPOCH), "2026-01-01 00:00:00", "2026-01-01T02:00:00+02:00", "20260101"]
)
def test_times(tmp_path, at):
    assert calls_of(tmp_path, plain(at=at))[0].at == EPOCH


@pytest.mark.parametrize(
    ("tool", "value", "expected"),
    [
        ("bash", "ls", {"command": "ls"}),
        ("f", '{"a": 1}', {"a": 1}),
        ("f", [1], {"input": [1]}),
        ("f", None, {}),
    ],
)
def test_input_is_always_an_object(tmp_path, tool, value, expected):
    assert calls_of(tmp_path, plain(tool=tool, input=value))[0].input == expected


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (plain(ok="false"), "`ok` must be true or false"),
        (plain(run=""), "`run` is missing or empty"),
        (plain(tool=3), "`tool` must be"),
        (plain(at="01/02/2026"), "`at` must be"),
        (plain(exit_code=10**30), "`exit_code` must be"),
        (plain(user_turn="no"), "`user_turn` must be"),
        (plain(cwd=[]), "`cwd` must be"),
        ({"run": "r", "tool": "t", "ok": True}, "`input` is missing"),
        ({"title": "runs"}, "not a call"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path, record, reason):
    calls, [(line, given)] = read_bytes(tmp_path, jsonl([record, plain()]))
    assert (len(calls), line) == (1, 1)
    assert given.startswith(reason)


def test_ids_depend_on_the_place_in_the_run_and_on_the_call(tmp_path):
    def ids(*records):
        return [call.call_id for call in read_bytes(tmp_path, jsonl(records))[0] if call.run == "r"]

    first, second = ids(plain(), plain())
    assert first != second
    assert ids(plain(), plain(run="other"), plain()) == [first, second]
    assert ids(plain(ok="broken"), plain()) == [second]
    assert ids(plain("pwd")) != [first]
    assert ids(plain(input={"a": 1, "b": 2})) == ids(plain(input={"b": 2, "a": 1}))
