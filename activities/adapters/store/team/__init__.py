"""Operators' accounts and sign-ins."""
