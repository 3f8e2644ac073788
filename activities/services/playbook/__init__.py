"""Finding the playbook of a context, and checking one against its scripts."""
