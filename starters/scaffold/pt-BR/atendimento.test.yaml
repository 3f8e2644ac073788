# yaml-language-server: $schema=script.schema.json
# `prosa check` encena estas conversas e confere só o que está escrito em cada turno.
playbook: atendimento
conversations:
  - name: Um orçamento, do "oi" ao atendente
    turns:
      - {user: Oi, state: TRIAGE}
      - {user: quero um orçamento, topic: orcamento, asking: quantidade}
      - {user: "aceita pix?", reply: boleto, asking: quantidade}
      - {user: "20", fields: {quantidade: 20}}
      - {user: Urgente, asking: nome}
      - {user: Ana Lima, asking: email}
      - {user: ana@example.com, state: CONFIRM}
      - {user: sim, state: HANDOFF_PENDING}
      - {operator: takeover, state: HUMAN}
      - {operator: close, state: CLOSED}

  - name: Fora do portfólio
    turns:
      - {user: procuro uma vaga de emprego, state: OUT_OF_SCOPE}

  - name: A primeira opção do menu
    turns:
      - {user: Oi, choices: [Pedir um orçamento, Problema com um pedido]}
      - {user: "1", topic: orcamento}

  - name: A segunda opção do menu
    turns:
      - {user: Oi}
      - {user: "2", topic: problema, asking: relato}
