"""What is said when a timer fires: to a customer who went quiet, and to the team by mail."""

PHRASES = {
    "closed_idle": "Como não tive resposta, vou encerrar por aqui. Quando quiser, é só mandar uma mensagem.",
    "notice_handoff": "[{context}] {who} aguarda atendimento",
    "notice_renotify": "[{context}] Lembrete: {who} aguarda há {minutes} min",
    "notice_unanswered": "[{context}] {who} está sem resposta há {minutes} min",
    "notice_link": "Abra a conversa: {link}",
    "notice_someone": "Um cliente",
    "notice_contact": "Contato",
    "notice_topic": "Assunto",
    "notice_reason": "Motivo",
    "reason_confirmed": "Confirmou os dados",
    "reason_requested": "Pediu uma pessoa",
    "reason_not_understood": "O bot não entendeu",
    "reason_unreadable": "Enviou algo que o bot não lê",
    "reason_operator": "Um atendente entrou",
    "reason_error": "Erro do bot",
}
