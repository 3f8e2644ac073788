"""The clients of language and speech models."""
