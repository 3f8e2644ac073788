"""Field types. Each reads, validates and shows one kind of value."""
