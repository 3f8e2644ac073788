"""Contacts, and the phones and channel ids that lead to each."""
