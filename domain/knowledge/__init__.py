"""What a context knows, as passages that can each stand as an answer."""
