"""Consolidation, pruning, forgetting, export and import."""
