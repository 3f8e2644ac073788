"""What is said around a playbook's steps."""

PHRASES = {
    "still_working": "Só um instante, ainda estou verificando.",
    "already_sent": "Seu pedido já tinha sido enviado, então prefiro que uma pessoa confira.",
    "may_be_done": "Não consegui confirmar se o seu pedido foi registrado.",
    "check_first": "Por favor, confira com a gente antes de pedir de novo.",
    "more_rows": "e mais {count}",
    "handoff_call_failed": "Desculpe, nosso sistema falhou. Chamei alguém da equipe para continuar com você.",
    "handoff_retries": "Como não deu certo por aqui, chamei alguém da equipe para falar com você.",
    "handoff_step": "Já chamei alguém da equipe para continuar com você por aqui.",
    "failed": "Desculpe, não consegui concluir agora. Por favor, tente de novo mais tarde.",
    "reason_call_failed": "Uma chamada a um sistema falhou",
    "reason_retries": "Três tentativas sem sucesso",
    "reason_step": "O roteiro pede uma pessoa",
}
