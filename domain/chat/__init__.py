"""What the web chat's visitors are shown."""
