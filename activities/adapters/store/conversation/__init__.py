"""Sessions, transcripts, the outbox, and the record of messages already handled."""
