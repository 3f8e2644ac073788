"""Operators' accounts, what they read and what they do."""
