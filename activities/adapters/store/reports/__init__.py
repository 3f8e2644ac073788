"""The counters behind the overview and the report."""
