id: interno
name: Ajuda Rede Forte
description: Dúvidas de TI e de RH, só para quem trabalha na Rede Forte.
language: pt-BR
access: members

knowledge: [ti.md, rh.md, viagens.pdf]
synonyms: {VR: vale-refeição}

# With a model, staff can also ask their own questions of this sheet.
databases:
  vendas: {files: [vendas.csv]}

topics:
  - id: vendas_do_mes
    title: Vendas do mês
    examples: [quanto vendemos em março?, vendas do mês, qual foi o faturamento de abril?, total de vendas]
    questions:
      - id: mes
        label: Mês
        ask: De qual mês de 2026?
        type: choice
        options: [Janeiro, Fevereiro, Março, Abril, Maio, Junho, Julho, Agosto, Setembro, Outubro, Novembro, Dezembro]
      - id: vendas
        database: vendas
        sql: |
          SELECT vendedor, sum(valor) AS total
          FROM vendas
          WHERE month(data) = list_position(
            ['Jan', 'Fev', 'Mar', 'Abr', 'Mai', 'Jun', 'Jul', 'Ago', 'Set', 'Out', 'Nov', 'Dez'], left(:mes, 3))
          GROUP BY vendedor ORDER BY sum(valor) DESC
      - {say: "Vendas de {mes} por vendedor, em reais:\n{vendas}", end: close}

handoff:
  notify: [helpdesk@example.com]

canned:
  - title: Chamado aberto
    text: Abri um chamado para o seu caso e aviso por aqui assim que houver novidade.
