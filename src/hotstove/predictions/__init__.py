"""Predict, observe, remember: the protocol for actions that can fail although they exit with 0."""
