"""The events that a business's CRM is sent."""
