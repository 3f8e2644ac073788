"""What is counted for the overview."""
