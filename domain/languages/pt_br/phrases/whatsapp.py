"""What only WhatsApp shows."""

PHRASES = {
    "list_button": "Ver opções",
}
