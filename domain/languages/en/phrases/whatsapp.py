"""What only WhatsApp shows."""

PHRASES = {
    "list_button": "See options",
}
