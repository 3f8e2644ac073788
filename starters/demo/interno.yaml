id: interno
name: Ajuda Rede Forte
description: Dúvidas de TI e de RH, só para quem trabalha na Rede Forte.
language: pt-BR
access: members

# With no topics, the assistant only answers questions.
knowledge: [ti.md, rh.md, viagens.pdf]
synonyms: {VR: vale-refeição}

handoff:
  notify: [helpdesk@example.com]

canned:
  - title: Chamado aberto
    text: Abri um chamado para o seu caso e aviso por aqui assim que houver novidade.
