"""The counters behind the overview."""
