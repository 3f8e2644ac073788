playbook: interno
conversations:
  - name: Responde dúvidas de TI e de RH
    turns:
      - {user: esqueci minha senha, reply: senha.example.com, state: TRIAGE}
      - {user: "como faço pra pedir ferias?", reply: [Portal do RH, "Fonte: RH"]}
      - {user: "qual o limite de hotel no interior?", reply: ["R$ 260,00", Política de Viagens, p. 1]}
      - {user: tchau, state: CLOSED}

  - name: Admite que não sabe e chama uma pessoa
    turns:
      - {user: "posso trazer meu cachorro?", state: TRIAGE}
      - {user: sim, state: HANDOFF_PENDING}

  - name: Soma as vendas de um mês
    results: {vendas: [{vendedor: Carla Menezes, total: 1200.5}]}
    turns:
      - {user: vendas do mês, asking: mes}
      - {user: março, reply: [Vendas de Março, Carla Menezes], state: CLOSED}

  - name: A pergunta já traz o mês
    results: {vendas: [{vendedor: Carla Menezes, total: 1200.5}]}
    turns:
      - {user: "quanto vendemos em março?", reply: [Vendas de Março, Carla Menezes], state: CLOSED}
