"""Erasure on request, and retention."""
