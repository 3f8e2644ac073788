"""What people write in spreadsheets. Headers before a semicolon are preferred to those after it."""

HEADERS = {
    "email": "e-mail corporativo, e-mail profissional, e-mail comercial; e-mail, endereço de e-mail, "
    "e-mail do colaborador, e-mail do funcionário",
    "name": "nome completo; nome, nome do colaborador, nome do funcionário; primeiro nome; colaborador, "
    "funcionário",
    "surname": "sobrenome",
    "phone": "whatsapp, celular corporativo, celular, telefone celular, celular/whatsapp, telefone/whatsapp; "
    "telefone; fone, tel",
    "active": "ativo, ativa, ativo(a); situação",
    "contexts": "contextos; contexto; assistentes",
    "recipient": "número, número do whatsapp, contato",
    "customer": "cliente, paciente",
    "id_context": "contexto",
    "topic": "tópico",
    "text": "texto, mensagem",
    "template": "template",
    "send_at": "enviar em",
    "message_id": "id da mensagem",
}
ACTIVE = "sim, s, verdadeiro, ativo, ativa, ativo(a), admitido, admitida, trabalhando"
INACTIVE = (
    "não, n, falso, inativo, inativa, inativo(a), desativado, desativada, desligado, desligada, "
    "desligado(a), demitido, demitida, demitido(a), demissão, dispensado, dispensada, rescindido, rescisão, "
    "exonerado, exonerada, ex-funcionário, ex-funcionária, ex-colaborador, ex-colaboradora"
)
# What stands in a cell for want of a value.
BLANK = "n/d, não tem, não possui, não informado, sem, sem telefone, sem celular"
NO_CONTEXTS = "nenhum"
