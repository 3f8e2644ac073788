"""The workflows that erase a person and delete expired sessions."""
