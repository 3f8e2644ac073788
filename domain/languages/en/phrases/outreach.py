"""Writing first."""

PHRASES = {"rating_thanks": "Thanks for your rating!"}
