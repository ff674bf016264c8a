"""Stand-ins for a few names from `typing`, because importing that module would be a tenth of a hook's time.

Type checkers see the real ones.
"""

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple", "NoReturn", "Self"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NamedTuple, NoReturn, Self
else:
    Any = NoReturn = Self = object

    def __getattr__(name: str) -> object:
        if name != "NamedTuple":
            raise AttributeError(name)
        from hotstove._support.named_tuples import NamedTuple

        return NamedTuple
