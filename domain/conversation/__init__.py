"""A conversation: its turns, commands and deadlines, and the one transaction that each becomes."""
