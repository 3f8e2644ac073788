"""What the team is told when two contacts turn out to be one person."""

PHRASES = {"note_merged": "This person also had another conversation, which was merged into this one: {link}"}
