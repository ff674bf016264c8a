"""The quick reader of settings files never disagrees with tomllib."""

import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove._support.simple_toml import read_simple_toml

VALUES = [
    '"a #b"',
    '""',
    '"\\/"',
    '"é"',
    '"a"b"',
    "'a'",
    "true",
    "null",
    "07",
    "12",
    "1e3",
    "[]",
    '["a", "b"]',
    '["a",]',
]
LINES = st.tuples(
    st.sampled_from(["a = ", "b=", " c = ", "a.b = ", "# ", ""]),
    st.sampled_from([*VALUES, ""]),
    st.sampled_from(["\n", "\r\n", " # note\n", " \n", "\r", "#\x00\n", ""]),
).map("".join)


def test_it_reads_what_the_manual_shows(tmp_path):
    text = '# ours\r\nserver = "https://a.example"  # note\nsend_projects = ["a/*", "b"]\n\nkeep_days = 9\nx = true'
    (tmp_path / "a.toml").write_bytes(text.encode())
    assert read_simple_toml(str(tmp_path / "a.toml")) == tomllib.loads(text)


@settings(max_examples=500)
@given(lines=st.lists(LINES, max_size=3))
def test_it_agrees_with_tomllib_or_declines(tmp_path, lines):
    (tmp_path / "a.toml").write_bytes("".join(lines).encode())
    if (values := read_simple_toml(str(tmp_path / "a.toml"))) is not None:
        assert values == tomllib.loads("".join(lines))
