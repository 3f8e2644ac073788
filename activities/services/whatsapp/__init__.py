"""Taking in a provider's webhooks, and sending through it."""
