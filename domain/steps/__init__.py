"""Running a topic's steps: conditions, placeholders, calls and reminders. Their models are the playbook's."""
