"""Mail about a session that changes hands."""

PHRASES = {
    "mail_given": "[{context}] {who} is now yours",
    "mail_taken": "[{context}] {who} has passed to someone else",
    "mail_failed": "[{context}] The reply to {who} was not delivered",
    "mail_team": "Team",
    "reason_transferred": "Was transferred",
    "reason_returned": "Their operator lost access",
}
