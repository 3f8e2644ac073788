"""Erasures under way, and the deleting that they do."""
