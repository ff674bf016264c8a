"""What the process does that `long_migration.py` starts."""

import sys
import time
from contextlib import closing

from hotstove.messages.fault_log import log_fault
from hotstove.store.long_migration import LOCK
from hotstove.store.migrations import migrate
from hotstove.store.store import open_database

WAIT = 60.0  # seconds, for other writers


def main(location: str) -> None:
    """Exits with 1 unless it has brought the store up to date."""
    try:
        with closing(open_database(location, WAIT)) as database:
            for _ in range(10):  # a hook holds the lock for a moment, and another such process for longer
                if lock := database.try_lock(LOCK):
                    with closing(lock):
                        return migrate(database)
                time.sleep(0.1)
    except Exception as error:
        log_fault("the store's upgrade", error)
    sys.exit(1)
