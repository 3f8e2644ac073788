"""One try at what a step calls: a business's HTTP system, or a Python function of its own."""
