"""What the team is told when two contacts turn out to be one person."""

PHRASES = {"note_merged": "Esta pessoa tinha também outra conversa, que foi mesclada com esta: {link}"}
