"""Operators: what they may do to a session, how they find one, and when they are mailed."""
