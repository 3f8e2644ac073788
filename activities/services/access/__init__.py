"""The directory of users, and the gate before a private context."""
