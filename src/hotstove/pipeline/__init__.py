"""A call's way through `check` and `record`."""
