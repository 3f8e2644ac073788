"""Replacing and searching a context's knowledge."""
