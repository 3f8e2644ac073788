"""The repositories: what each feature keeps in the table, and under which keys."""
