"""What people write in spreadsheets. Headers before a semicolon are preferred to those after it."""

HEADERS = {
    "email": "work email, corporate email, business email; e-mail, e-mail address, mail",
    "name": "full name; name, employee name, display name; first name, given name; employee",
    "surname": "last name, surname, family name",
    "phone": "whatsapp, mobile, mobile phone, mobile number, cell phone, cell; "
    "phone, phone number, telephone",
    "active": "active, is active; status, enabled",
    "contexts": "contexts; context; assistants",
    "recipient": "number, to",
    "customer": "customer, patient",
    "id_context": "id_context, context",
    "topic": "topic",
    "text": "text, message",
    "template": "template",
    "send_at": "send_at",
    "message_id": "message_id",
}
ACTIVE = "yes, y, true, 1, x, active"
INACTIVE = "no, n, false, 0, inactive, disabled, deactivated, terminated, dismissed, fired, resigned, left"
# What stands in a cell for want of a value.
BLANK = "n/a, null, unknown"
NO_CONTEXTS = "none"
