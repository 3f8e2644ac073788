"""Reading playbooks and scripts from their folder."""
