"""Records behave as those of `typing.NamedTuple` do."""

import pickle
import typing

import pytest

from hotstove import Result
from hotstove._support import light_typing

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


def test_a_result_can_be_sent_to_another_process():
    copy = pickle.loads(pickle.dumps(Result(advice="use grep")))
    assert (type(copy), copy.advice) == (Result, "use grep")
