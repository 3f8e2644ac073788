"""What a customer is told outside business hours."""

PHRASES = {
    "opens_today": "We are closed right now. We are back today at {time}.",
    "opens_tomorrow": "We are closed right now. We are back tomorrow at {time}.",
    "opens_later": "We are closed right now. We are back on {weekday}, {date}, at {time}.",
}
