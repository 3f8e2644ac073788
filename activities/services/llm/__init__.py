"""A turn's calls to language and speech models."""
