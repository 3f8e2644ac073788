"""What the gate says, and the mails that it sends."""

PHRASES = {
    "ask_email": "Hello! This service is for registered people only, and is on hold until I know that it is "
    "you. What is your registered e-mail address?",
    "ask_email_again": "To go on I need your registered e-mail address, such as name@company.com.",
    "code_sent": "If {email} is registered, a 6-digit code is on its way there. Type it here within {time}. "
    "If you do not see it, look in the spam folder.",
    "security_alert": "Security alert: this number is registered, but this account is not paired yet. I "
    "have sent a 6-digit code to {email}. Type it here within {time}. If you do not see it, look in the "
    "spam folder.",
    "code_awaited": "I am waiting for the 6-digit code from {email} (look in spam too). You can write "
    '"resend", or give another address.',
    "code_wrong": "That code is not right. Attempts left: {attempts}.",
    "code_cancelled": "That was the third wrong code, so I have cancelled this one. For another, send your "
    "e-mail address.",
    "code_expired": "The code has expired. For another, send your e-mail address.",
    "code_not_awaited": "That code has expired or is not valid here. For a new one, send your registered "
    "e-mail address.",
    "code_too_soon": "I cannot send another code yet. Wait {time} and ask again.",
    "pairing_locked": "There have been too many wrong codes. For safety, try again in 24 hours.",
    "pairing_unavailable": "I cannot confirm your access right now. Please try again in a few minutes.",
    "paired": "Done, your access is confirmed. Welcome!",
    "paired_by_name": "Done, {name}, your access is confirmed. Welcome!",
    "no_access": "You do not have access to this assistant. Ask whoever manages the directory for it.",
    "mail_greeting": "Hello, {name}.",
    "mail_from_number": "the number {phone}",
    "mail_from_whatsapp": "a WhatsApp account that does not show its number",
    "mail_from_browser": "a browser, through the web chat",
    "code_mail_subject": "Your access code: {assistant}",
    "code_mail_news": "Someone asked to pair {sender} with your account at {assistant}. If it was you, type "
    "this code in the conversation within {time}:",
    "code_mail_warning": "Never share this code: nobody on our team will ask for it. If it was not you, "
    "ignore this mail. Without the code, nothing changes.",
    "replaced_mail_subject": "Your pairing was replaced: {assistant}",
    "replaced_mail_news": "Your account at {assistant} is now paired with {sender}. The previous pairing no "
    "longer works.",
    "replaced_mail_warning": "If it was not you, ask whoever manages the directory to unpair you now, and "
    "change this mailbox's password.",
}
