"""What Prosa says in Portuguese. Each module holds one feature's `PHRASES`."""
