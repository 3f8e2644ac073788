"""The overview and the export of leads."""
