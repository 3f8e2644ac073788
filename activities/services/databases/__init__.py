"""Query steps, and free questions about a private context's data."""
