"""What a customer is told outside business hours."""

PHRASES = {
    "opens_today": "Estamos fora do horário de atendimento. Voltamos hoje, a partir de {time}.",
    "opens_tomorrow": "Estamos fora do horário de atendimento. Voltamos amanhã, a partir de {time}.",
    "opens_later": "Estamos fora do horário de atendimento. Voltamos {weekday}, {date}, a partir de {time}.",
}
