"""Scheduled messages, the queues that they wait in, and opt-outs."""
