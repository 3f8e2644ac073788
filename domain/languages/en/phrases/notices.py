"""What is said when a timer fires: to a customer who went quiet, and to the team by mail."""

PHRASES = {
    "closed_idle": "As I haven't heard back, I'll close this for now. Just write whenever you like.",
    "notice_handoff": "[{context}] {who} is waiting for a person",
    "notice_renotify": "[{context}] Reminder: {who} has been waiting for {minutes} min",
    "notice_unanswered": "[{context}] {who} has had no answer for {minutes} min",
    "notice_link": "Open the conversation: {link}",
    "notice_someone": "A customer",
    "notice_contact": "Contact",
    "notice_topic": "Topic",
    "notice_reason": "Reason",
    "reason_confirmed": "Confirmed the summary",
    "reason_requested": "Asked for a person",
    "reason_not_understood": "The bot did not understand",
    "reason_unreadable": "Sent what the bot cannot read",
    "reason_operator": "An operator stepped in",
    "reason_error": "The bot hit an error",
}
