"""Operators and teams: what they may do to a session, who is given it, how it is found, who is mailed."""
