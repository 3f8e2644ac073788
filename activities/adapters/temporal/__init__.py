"""Reaching workflows through Temporal's client."""
