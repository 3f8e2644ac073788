"""WhatsApp's rules, whichever the provider: what a message may hold, and what a failed send means."""
