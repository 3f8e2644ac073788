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
}
ACTIVE = "sim, s, verdadeiro, ativo, ativa"
INACTIVE = "não, n, falso, inativo, inativa, desligado, desligada"
