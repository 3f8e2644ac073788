"""The commands of whoever writes a playbook."""
