"""Runs on known days, for the tests of the trend."""

from support import no_program, play, tool

from hotstove.memory import store_of

DAY = 86400
MONDAY = 1772409600  # 2 March 2026, at midnight


def play_day(memory, day, calls, failures, project="shop"):
    """One run at noon. Its failures all have one cause."""
    made = [no_program("rg todo")] * failures + [tool("Read", file_path="a.py")] * (calls - failures)
    with store_of(memory).transaction():
        return play(memory, f"{project}-{day}", *made, project=project, at=MONDAY + (day + 0.5) * DAY)


def play_a_falling_rate(memory):
    """From 40% to 5% in four weeks, while use grows so much that the failures double."""
    for week, (calls, failures) in enumerate([(50, 20), (110, 22), (250, 25), (800, 40)]):
        play_day(memory, 7 * week, calls, failures)
