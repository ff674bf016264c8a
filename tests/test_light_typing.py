"""Records behave as those of `typing.NamedTuple` do."""

import copy
import gc
import pickle
import typing

import pytest

from hotstove import Result
from hotstove._support import light_typing, named_tuples

pytestmark = pytest.mark.engines("sqlite")


@pytest.mark.parametrize("base", [typing.NamedTuple, light_typing.NamedTuple], ids=["real", "light"])
def test_fields_defaults_and_members(base):
    class Step(base):
        """One step."""

        name: str
        tries: int = 1

        @property
        def retried(self):
            return self.tries > 1

        @classmethod
        def first(cls):
            return cls("first")

        def __str__(self):
            return self.name

    step = Step.first()._replace(tries=2)
    assert (step, step.retried, str(step)) == (("first", 2), True, "first")
    assert repr(step) == "Step(name='first', tries=2)"
    assert (Step.__doc__, Step.__module__) == ("One step.", __name__)
    assert typing.get_type_hints(Step) == {"name": str, "tries": int}
    with pytest.raises(TypeError):
        Step()
    with pytest.raises(AttributeError):
        step.other = 1


@pytest.fixture(params=[0, 100], ids=["new", "often called"])
def point(request):
    class Point(light_typing.NamedTuple):
        x: int
        y: int = 2
        count: int = 3

        @property
        def total(self) -> int:
            return sum(self)

    for number in range(request.param):
        assert Point(number, count=1) == (number, 2, 1)
    return Point


def test_both_constructors_make_the_same_tuple(point):
    made = point(1, count=4)
    assert (made.x, made.y, made.count, made.total) == (1, 2, 4, 7)
    assert repr(made._replace(y=0)) == "Point(x=1, y=0, count=4)"
    assert made._asdict() == {"x": 1, "y": 2, "count": 4}
    assert made == point(count=4, x=1) == point._make([1, 2, 4]) == copy.deepcopy(made)
    assert type(made) is point
    with pytest.raises(AttributeError):
        made.other = 1
    with pytest.raises(ValueError, match="other"):
        made._replace(other=1)
    with pytest.raises(TypeError):
        point._make([1])


@pytest.mark.parametrize(
    ("values", "named"), [((), {}), ((1, 2, 3, 4), {}), ((1,), {"x": 1}), ((1,), {"z": 1}), ((), {"y": 1})]
)
def test_wrong_arguments_are_refused(point, values, named):
    with pytest.raises(TypeError, match="Point"):
        point(*values, **named)


def test_a_result_can_be_sent_to_another_process():
    copy = pickle.loads(pickle.dumps(Result(advice="use grep")))
    assert (type(copy), copy.advice) == (Result, "use grep")


def test_a_record_has_its_fields_at_whatever_moment_garbage_is_collected(monkeypatch):
    usual, found = gc.get_threshold(), set()
    try:
        for allocations in range(1, 400):
            monkeypatch.setattr(named_tuples, "_getters", [])
            gc.collect(0)
            gc.set_threshold(allocations)

            class Pair(named_tuples.NamedTuple):
                left: int
                right: int

            found.add((Pair(1, 2).left, Pair(1, 2).right))
    finally:
        gc.set_threshold(*usual)
    assert found == {(1, 2)}
