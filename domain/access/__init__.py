"""Who may use a private context: the directory of users, and pairing by e-mail code."""
