"""All that Prosa keeps in Redis. None of it must last."""
