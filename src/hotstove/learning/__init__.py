"""Learns fixes and recipes from the calls of runs."""
