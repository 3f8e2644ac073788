"""Mail about a session that changes hands."""

PHRASES = {
    "mail_given": "[{context}] {who} agora é com você",
    "mail_taken": "[{context}] {who} passou para outra pessoa",
    "mail_failed": "[{context}] A resposta para {who} não foi entregue",
    "mail_team": "Equipe",
    "reason_transferred": "Veio por transferência",
    "reason_returned": "O atendente perdeu o acesso",
}
