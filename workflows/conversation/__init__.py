"""The workflow of one contact in one context, and its parts."""
