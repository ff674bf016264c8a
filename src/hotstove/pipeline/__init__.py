"""A call's way through `check` and `record`. Start reading at flow.py."""
