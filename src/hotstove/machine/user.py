"""The name that history gives to a decision made on this machine."""

import getpass


def local_user() -> str:
    """The login name, or "" for a user who has none, as in some containers."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""
