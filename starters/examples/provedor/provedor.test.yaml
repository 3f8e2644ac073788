# yaml-language-server: $schema=script.schema.json
# `results` faz o papel do ERP, e `calls` confere o que foi pedido a ele. Nada sai pela rede.
playbook: provedor
conversations:
  - name: Numa queda geral, não pergunta nada
    contact: {phone: "+5511999990000"}
    results: {queda: {regiao: Vila Nova, previsao: "às 16:00"}}
    turns:
      - user: minha internet caiu
        calls: ["GET /queda?telefone=%2B5511999990000"]
        reply: [Vila Nova, "16:00"]
        state: CLOSED

  - name: Abre um chamado
    results: &erp
      queda: null
      cliente: {id: 42, nome: Ana, bloqueado: false}
      chamado: {protocolo: 5001, dia: 2030-01-08}
      fatura: {valor: 109.9, vencimento: 2030-01-15, pix: 00020126EXEMPLO, pdf: /faturas/42.pdf}
    turns:
      - {user: minha internet caiu, asking: cpf}
      - {user: 111.444.777-35, results: {cliente: null}, reply: Não achei, asking: cpf}
      - {user: 529.982.247-25, asking: voltou}
      - {user: não, choices: [Manhã, Tarde]}
      - {user: tarde, state: CONFIRM}
      - user: sim
        calls: [{post: /chamados, json: {cliente: 42, turno: Tarde}}]
        reply: [chamado 5001, 08/01/2030]
        state: CLOSED

  - name: Reiniciar o modem resolve
    results: *erp
    turns:
      - {user: o wifi não funciona}
      - {user: 529.982.247-25}
      - {user: sim, reply: Que bom, state: CLOSED}

  - name: Já há um chamado aberto
    results: *erp
    turns:
      - {user: o wifi não funciona}
      - {user: 529.982.247-25}
      - {user: não}
      - {user: manhã}
      - {user: sim, results: {chamado: null}, state: HANDOFF_PENDING, team: suporte}

  - name: Conexão suspensa vai para o financeiro
    results: {queda: null, cliente: {id: 43, nome: Bruno, bloqueado: true}}
    turns:
      - {user: minha internet caiu}
      - {user: 111.444.777-35, state: HANDOFF_PENDING, team: financeiro}

  - name: Manda a fatura e o Pix
    results: *erp
    turns:
      - {user: preciso do boleto, topic: fatura}
      - user: 529.982.247-25
        reply: ["R$ 109,90", 15/01/2030, 00020126EXEMPLO]
        files: [/faturas/42.pdf]
        state: CLOSED

  - name: Nada a pagar
    results: *erp
    turns:
      - {user: preciso do boleto}
      - {user: 529.982.247-25, results: {fatura: null}, reply: não tem fatura}
