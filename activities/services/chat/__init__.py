"""The web chat's visitors."""
