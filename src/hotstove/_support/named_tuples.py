"""The `NamedTuple` of `light_typing`. Its classes are cheap to define.

`collections.namedtuple` compiles a constructor for each class, and a hook defines dozens that it barely uses.
So these share a slower constructor, and a class gets its own once it is called often.
"""

from collections import namedtuple
from collections.abc import Iterable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self
else:
    Any = Self = object

_OFTEN = 50  # calls; by then, compiling costs less than it saves
_getters: list[object] = []  # those of a real named tuple, which are faster than properties


class _Record(tuple[Any, ...]):
    __slots__ = ()
    if TYPE_CHECKING:  # or they would count among a record's own annotations
        _fields: tuple[str, ...]
        _field_defaults: dict[str, object]
    _calls = 0

    def __new__(cls, /, *values: object, **named: object) -> Self:
        cls._calls += 1
        rest, given = cls._fields[len(values) :], cls._field_defaults | named
        fits = len(values) <= len(cls._fields) and named.keys() <= set(rest) <= given.keys()
        if fits and cls._calls < _OFTEN:
            return tuple.__new__(cls, (*values, *map(given.get, rest)))
        # A call that does not fit gets Python's own error from this constructor.
        real = namedtuple(cls.__name__, cls._fields, defaults=cls._field_defaults.values())  # type: ignore[misc]
        cls.__new__ = staticmethod(real.__new__)  # type: ignore[method-assign,assignment]
        return cls.__new__(cls, *values, **named)

    @classmethod
    def _make(cls, values: Iterable[object]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self, /, **changes: object) -> Self:
        made = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return made

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({values})"

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


class _MakesNamedTuples(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, object]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        made: Any = type(name, (_Record,), {**body, "__slots__": ()})
        fields = made._fields = tuple(made.__annotations__)
        made.__match_args__ = fields  # type: ignore[misc]
        made._field_defaults = {field: body[field] for field in fields if field in body}
        if len(fields) > len(_getters):
            names = [f"field{index}" for index in range(max(len(fields), 24))]
            # The class needs a name here, or the garbage collector may empty it before it has been read.
            real = namedtuple("real", names)  # type: ignore[misc]
            _getters[:] = [getattr(real, each) for each in names]
        for field, getter in zip(fields, _getters, strict=False):
            setattr(made, field, getter)
        return made


class NamedTuple(metaclass=_MakesNamedTuples):
    pass
