"""Contacts: one person, whichever of their addresses a message carries."""
