"""Writing first."""

PHRASES = {"rating_thanks": "Obrigado pela avaliação!"}
