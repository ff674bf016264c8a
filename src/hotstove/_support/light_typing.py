"""Stand-ins for a few names from `typing`, because importing that module would be a tenth of a hook's time.

Type checkers see the real ones.
"""

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple", "NoReturn", "Self"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NamedTuple, NoReturn, Self
else:
    from collections import namedtuple

    Any = NoReturn = Self = object

    class _MakesNamedTuples(type):
        def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, object]) -> type:
            if not bases:
                return super().__new__(cls, name, bases, body)
            written = type(name, (), body)  # from Python 3.14, only a class can tell its annotations
            fields = written.__annotations__
            made = namedtuple(name, fields, defaults=[body[field] for field in fields if field in body])
            for member, value in vars(written).items():
                if member not in fields and member not in ("__dict__", "__weakref__"):
                    setattr(made, member, value)
            return made

    class NamedTuple(metaclass=_MakesNamedTuples):
        pass
