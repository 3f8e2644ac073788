playbook: vendas
conversations:
  - name: Do "oi" ao atendente, com um e-mail inválido e uma correção
    turns:
      - {user: Oi, state: TRIAGE, reply: Rede Forte}
      - {user: o wifi vive caindo, state: QUALIFYING, topic: redes, asking: pontos}
      - {user: uns quarenta, fields: {pontos: 40}, choices: [Urgente, Este mês, Sem pressa]}
      - {user: a segunda opção, fields: {prazo: Este mês}, state: DATA_COLLECT}
      - {user: sou a Ana Lima, fields: {nome: Ana Lima}, asking: email}
      - {user: ana@acme, fields: {email: null}, asking: email}
      - {user: ana@acme.com.br, asking: cnpj}
      - {user: 11.222.333/0001-81, state: CONFIRM, reply: [Ana Lima, ana@acme.com.br]}
      - {user: "sim, mas o e-mail é outro", state: DATA_COLLECT, asking: email}
      - {user: compras@acme.com.br, state: CONFIRM, fields: {email: compras@acme.com.br}}
      - {user: sim, state: HANDOFF_PENDING, handoff_reason: confirmed}
      - {operator: takeover, state: HUMAN}
      - {user: "Olá?", reply: null}
      - {operator: close, state: CLOSED}

  - name: Uma dúvida no meio do formulário
    turns:
      - {user: quero instalar câmeras na loja, topic: cameras, asking: cameras}
      - {user: "vocês dão garantia?", reply: [12 meses, Quantas câmeras], asking: cameras}
      - {user: "8", fields: {cameras: 8}, asking: ambiente}
      - {user: quero falar com um atendente, state: HANDOFF_PENDING, handoff_reason: requested}

  - name: Outro assunto abre outra sessão
    turns:
      - {user: a internet está lenta, topic: redes}
      - {user: na verdade quero instalar câmeras na loja, topic: redes, reply: Câmeras de segurança}
      - {user: sim, topic: cameras, asking: cameras}

  - name: Fora do portfólio
    turns:
      - {user: preciso de conserto de celular, state: OUT_OF_SCOPE}

  - name: Pede uma pessoa logo de início
    turns:
      - {user: quero falar com uma pessoa, state: HANDOFF_PENDING}

  - name: Desiste no cadastro
    turns:
      - {user: quero terceirizar a TI da empresa, topic: suporte}
      - {user: "12", asking: servidor}
      - {user: não, fields: {computadores: 12, servidor: false}, state: DATA_COLLECT}
      - {user: cancelar, state: DATA_COLLECT}
      - {user: sim, state: CLOSED, close_reason: cancelled}
