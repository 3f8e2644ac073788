"""What is said around a playbook's steps."""

PHRASES = {
    "still_working": "Just a moment, I'm still checking.",
    "already_sent": "Your request had already gone out, so I'd rather a person checked it.",
    "may_be_done": "I couldn't confirm whether your request went through.",
    "check_first": "Please check with us before you ask again.",
    "more_rows": "and {count} more",
    "handoff_call_failed": "Sorry, our system failed. I've asked someone from the team to carry on with you.",
    "handoff_retries": "As that didn't work, I've asked someone from the team to reply here.",
    "handoff_step": "I've asked someone from the team to carry on with you here.",
    "failed": "Sorry, I couldn't finish that just now. Please try again later.",
    "reason_call_failed": "A call to a system failed",
    "reason_retries": "Three tries did not work",
    "reason_step": "The playbook calls for a person",
}
