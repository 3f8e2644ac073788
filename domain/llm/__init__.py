"""What a language model is told, and how what it says is checked."""
