"""Shares one memory through a team's server: calls go up, and lessons come down."""
