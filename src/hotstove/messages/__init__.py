"""Wording for what hotstove says, and the log of its own faults."""
