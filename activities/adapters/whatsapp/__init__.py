"""The WhatsApp providers, one package each."""
