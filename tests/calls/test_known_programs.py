from collections import Counter

from hotstove.calls.known_programs import _PROGRAMS


def test_each_program_has_one_entry():
    """A second entry would silently replace the first."""
    counts = Counter(name for program in _PROGRAMS for name in program.names)
    assert [name for name, count in counts.items() if count > 1] == []
