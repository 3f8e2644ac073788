"""What Prosa says in English. Each module holds one feature's `PHRASES`."""
