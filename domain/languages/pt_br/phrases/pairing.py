"""What the gate says, and the mails that it sends."""

PHRASES = {
    "ask_email": "Olá! Este atendimento é só para pessoas cadastradas, e fica suspenso até eu confirmar que "
    "é você. Qual é o seu e-mail cadastrado?",
    "ask_email_again": "Para continuar, preciso do seu e-mail cadastrado, como nome@empresa.com.",
    "code_sent": "Se {email} estiver cadastrado, um código de 6 dígitos chega lá em instantes. Digite-o "
    "aqui em até {time}. Se não aparecer, olhe a caixa de spam.",
    "security_alert": "Alerta de segurança: este número está cadastrado, mas esta conta ainda não foi "
    "pareada. Enviei um código de 6 dígitos para {email}. Digite-o aqui em até {time}. Se não aparecer, "
    "olhe a caixa de spam.",
    "code_awaited": "Estou esperando o código de 6 dígitos de {email} (olhe também o spam). Você pode "
    'escrever "reenviar" ou informar outro e-mail.',
    "code_wrong": "Esse código não confere. Tentativas restantes: {attempts}.",
    "code_cancelled": "Foram três códigos errados, então cancelei este. Para receber outro, envie seu "
    "e-mail.",
    "code_expired": "O código expirou. Para receber outro, envie seu e-mail.",
    "code_not_awaited": "Esse código expirou ou não vale aqui. Para receber um novo, envie seu e-mail "
    "cadastrado.",
    "code_too_soon": "Ainda não posso enviar outro código. Aguarde {time} e peça de novo.",
    "pairing_locked": "Foram muitos códigos errados. Por segurança, tente de novo em 24 horas.",
    "pairing_unavailable": "Não consigo confirmar seu acesso agora. Tente de novo em alguns minutos.",
    "paired": "Pronto, acesso confirmado. Boas-vindas!",
    "paired_by_name": "Pronto, {name}, acesso confirmado. Boas-vindas!",
    "no_access": "Seu usuário não tem acesso a este atendimento. Peça a liberação a quem administra o "
    "cadastro.",
    "mail_greeting": "Olá, {name}.",
    "mail_from_number": "o número {phone}",
    "mail_from_whatsapp": "uma conta do WhatsApp que não mostra o número",
    "mail_from_browser": "um navegador, pelo chat do site",
    "code_mail_subject": "Seu código de acesso: {assistant}",
    "code_mail_news": "Recebemos um pedido para parear {sender} com o seu cadastro em {assistant}. Se foi "
    "você, digite este código na conversa em até {time}:",
    "code_mail_warning": "Nunca compartilhe este código: ninguém da nossa equipe vai pedi-lo. Se não foi "
    "você, ignore este e-mail. Sem o código, nada muda.",
    "replaced_mail_subject": "Seu pareamento foi substituído: {assistant}",
    "replaced_mail_news": "Seu cadastro em {assistant} agora está pareado com {sender}. O pareamento "
    "anterior deixou de valer.",
    "replaced_mail_warning": "Se não foi você, peça agora a quem administra o cadastro que desfaça o "
    "pareamento, e troque a senha deste e-mail.",
}
