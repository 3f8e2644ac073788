"""The commands that run, check, back up and recover a server."""
