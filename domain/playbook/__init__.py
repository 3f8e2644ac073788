"""A playbook, which is all that makes one assistant differ from another, and the scripts that test it."""
