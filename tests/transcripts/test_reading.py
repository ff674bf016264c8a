import copy
import gzip
import json
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from transcripts.samples import SAMPLES, calls_of, claude, jsonl, plain, read, read_bytes

from hotstove.transcripts import source, values
from hotstove.transcripts.reading import UNKNOWN, read_transcript

each_format = pytest.mark.parametrize("name", SAMPLES)
seeded = settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

SAVED_AS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "gzipped utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf and blank lines": lambda text: "\r\n" + text.replace("\n", " \r\n\r\n"),
    "no last line break": lambda text: text.rstrip(),
    "no line breaks": lambda text: text.replace("\n", ""),
    "array": lambda text: "[" + ",\n".join(text.splitlines()) + "]",
    "indented": lambda text: "\n".join(json.dumps(json.loads(line), indent=1) for line in text.splitlines()),
}


@each_format
@pytest.mark.parametrize("form", SAVED_AS)
def test_how_a_file_was_saved_changes_nothing(tmp_path, name, form):
    expected = calls_of(tmp_path, *SAMPLES[name])
    assert [call.ok for call in expected] == [False, True]
    assert read_bytes(tmp_path, SAVED_AS[form](jsonl(SAMPLES[name])), "moved.txt") == (expected, [])


@each_format
@pytest.mark.parametrize("first", ["oops", '{"a": 1,', '{"a": [', "3"])
def test_a_broken_first_line(tmp_path, name, first):
    calls, skips = read_bytes(tmp_path, first + "\n" + jsonl(SAMPLES[name]))
    assert (len(calls), [line for line, _ in skips]) == (2, [1])


def test_a_hosts_unknown_records_are_no_error(tmp_path):
    assert len(calls_of(tmp_path, {"type": "new"}, *SAMPLES["claude-code"], {"type": "newer"})) == 2


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"a": }', "not JSON: Expecting value at column 7"),
        ("null", "not a JSON object"),
        ("[" * 100_000, "nested more than 100 levels deep"),
        (
            json.dumps(plain(input={"a": json.loads("[" * 150 + "]" * 150)})),
            "nested more than 100 levels deep",
        ),
        ('{"a": ' + "1" * 5000 + "}", "not JSON: a number is too long"),
        ("x" * 300_000, "longer than 32,000,000 characters"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_skipped(tmp_path, monkeypatch, line, reason):
    monkeypatch.setattr(source, "MAX_LINE", 200_000)
    calls, skips = read_bytes(tmp_path, jsonl([plain()]) + line + "\n" + jsonl([plain()]))
    assert (len(calls), skips) == (2, [(2, reason)])


def test_only_a_last_line_that_could_still_be_completed_is_forgiven(tmp_path):
    assert read_bytes(tmp_path, jsonl([plain()]) + '{"ok": tr')[1] == []
    assert len(read_bytes(tmp_path, jsonl([plain()]) + '{"ok": true,}')[1]) == 1


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("notes.md", "# Notes\n", UNKNOWN),
        ("other.json", '{\n "steps": []\n}', UNKNOWN),
        (
            "cut.json",
            '{\n "messages": [\n  oops',
            f"{UNKNOWN} (line 3 is not JSON: Expecting value at column 3)",
        ),
        ("image.png", b"\x89PNG\0\0\1", "a binary file, not a transcript"),
        ("t.xz", b"\xfd7zXZ", "compressed with xz: unpack it first, or use gzip"),
    ],
)
def test_a_foreign_file_is_one_skip(tmp_path, name, data, reason):
    assert read_bytes(tmp_path, data, name) == ([], [(None, reason)])


def test_a_document_that_is_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(values, "MAX_DOCUMENT", 20)
    _, [(_, reason)] = read_bytes(tmp_path, json.dumps([plain()], indent=1), "t.json")
    assert "more than 20 characters" in reason


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.meta.json", '{"agentType": "x"}'), ("t.jsonl", ""), ("t.jsonl", jsonl([claude("user", "hello")]))],
)
def test_files_without_calls_that_are_no_error(tmp_path, name, data):
    assert read_bytes(tmp_path, data, name) == ([], [])


def test_unreadable_paths(tmp_path):
    for path in (tmp_path, tmp_path / "missing"):
        calls, [(line, reason)] = read(path)
        assert (calls, line, reason[:15]) == ([], None, "cannot be read:")


def test_a_cut_gzip_gives_what_it_has(tmp_path):
    data = gzip.compress(jsonl(plain(str(n)) for n in range(2000)).encode())
    calls, skips = read_bytes(tmp_path, data[: len(data) // 2])
    assert 500 < len(calls) < 2000
    assert skips == [(None, "the gzip data is cut short")]


def test_names_are_safe_to_store(tmp_path):
    (call,), _ = read_bytes(tmp_path, json.dumps(plain(run="a\ud800\0b", cwd="/\x1b[1mc")))
    assert (call.run, call.cwd) == ("ab", "/c")


def test_reading_streams_and_progress_adds_up(tmp_path):
    path = tmp_path / "t.jsonl"
    path.write_text(jsonl([plain(output="x" * 5000)]) * 1000)
    steps = []
    tracemalloc.start()
    count = sum(1 for _ in read_transcript(path, pytest.fail, steps.append))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, sum(steps)) == (1000, path.stat().st_size)
    assert len(steps) > 5
    assert peak < 500_000


@each_format
def test_every_prefix_gives_a_prefix_of_the_calls(tmp_path, name):
    data = jsonl(SAMPLES[name]).encode()
    whole, _ = read_bytes(tmp_path, data)
    for size in range(len(data)):
        calls, skips = read_bytes(tmp_path, data[:size])
        assert (calls, skips) == (whole[: len(calls)], [])


@each_format
@seeded
@given(st.binary(max_size=40), st.integers(0, 1500), st.booleans())
def test_junk_bytes_never_raise(tmp_path, name, junk, position, compressed):
    data = jsonl(SAMPLES[name]).encode()
    data = gzip.compress(data, mtime=0) if compressed else data
    position %= len(data)
    read_bytes(tmp_path, data[:position] + junk + data[position:])


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


@each_format
def test_no_field_of_the_wrong_type_raises(tmp_path, name):
    for *parents, last in places(SAMPLES[name]):
        for junk in (None, True, 10**400, float("nan"), "", [[]], {"a": {}}):
            records = target = copy.deepcopy(SAMPLES[name])
            for key in parents:
                target = target[key]
            target[last] = junk
            for call in read_bytes(tmp_path, jsonl(records))[0]:
                assert [type(field) for field in call[:6]] == [str, str, str, dict, bool, str]
