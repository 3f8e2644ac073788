"""Delivering events to a business's CRM."""
