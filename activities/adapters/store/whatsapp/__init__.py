"""How far each message to WhatsApp has got."""
