"""The routes that talk to an assistant and read its history."""
