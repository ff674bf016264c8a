"""Plumbing that knows nothing of agents: files, the data folder, and light type helpers."""
