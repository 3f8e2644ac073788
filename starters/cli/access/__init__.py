"""The commands that manage the directory of users."""
