"""Cursor: its editor and its command line."""

import os

NAME = "cursor"


def user_folder() -> str:
    return os.path.join(os.path.expanduser("~"), ".cursor")
