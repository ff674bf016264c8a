"""The errors that hotstove raises on purpose. Their text is written for the user."""

import os
import sys

# The file by which each tool marks an environment of its own, which a plain `pip` does not reach.
_TOOLS = {"pipx_metadata.json": "pipx install --force", "uv-receipt.toml": "uv tool install --reinstall"}


class HotstoveError(Exception):
    """Something went wrong, and the message says what."""


class InputError(HotstoveError, ValueError):
    """What the caller passed cannot be used."""


class StoreError(HotstoveError):
    """The store cannot be opened, read or written."""

    def __init__(self, message: str, mend: str = "") -> None:
        super().__init__(message)
        self.mend = mend  # how to repair it, which `hotstove doctor` prints

    @property
    def is_of_the_data(self) -> bool:
        """The store works, but refuses these values. Every database driver has these two names for that."""
        return any(each.__name__ in ("IntegrityError", "DataError") for each in type(self.__cause__).__mro__)


class NotFound(InputError):
    """Nothing has the id that the caller gave."""


class MissingExtra(HotstoveError, ImportError):
    """An optional part of hotstove is not installed."""


class needs_extra:
    """Turns an ImportError inside its `with` block into a message that names the extra to install."""

    def __init__(self, extra: str, what: str) -> None:
        self._extra, self._what = extra, what

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, ImportError) and not isinstance(error, MissingExtra):
            raise MissingExtra(
                f"{self._what} needs the extra `{self._extra}` ({error}). {_how_to_install(self._extra)}"
            ) from error


def _how_to_install(extra: str) -> str:
    for mark, command in _TOOLS.items():
        if os.path.isfile(os.path.join(sys.prefix, mark)):
            return f'In your clone of hotstove, run: {command} ".[{extra}]"'
    return f'Install it with: pip install "hotstove[{extra}]"'
