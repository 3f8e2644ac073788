"""Writing first: scheduling and dispatching messages, and keeping to opt-outs."""
