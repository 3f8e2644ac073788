# yaml-language-server: $schema=playbook.schema.json
# Um provedor de internet que avisa de quedas, manda a fatura e abre chamados. Experimente com o CPF
# 529.982.247-25. Para simular uma queda: curl -X POST http://127.0.0.1:8102/queda (e -X DELETE para desfazer).
id: provedor
name: Fibra Viva
language: pt-BR
access: public

systems:
  erp:
    url: "${ERP_URL:-http://127.0.0.1:8102}"
    headers: {Authorization: "Bearer ${ERP_TOKEN:-exemplo}"}
    # Sem `idempotent: true`, um chamado que fica sem resposta não é repetido: uma pessoa confere.
    dev: erp.py  # `prosa dev` roda este arquivo. Apague a linha quando usar o ERP de verdade.

topics:
  - id: suporte
    title: Estou sem internet
    examples:
      - minha internet caiu
      - a conexão está lenta
      - o wifi não funciona
      - luz vermelha no modem
      - quero abrir um chamado
    team: suporte
    questions:
      # Antes de qualquer pergunta: numa queda geral, ninguém precisa de chamado.
      - {id: queda, system: erp, get: "/queda?telefone={contact.phone}"}
      - when: queda
        say: "Há uma queda em {queda.regiao}, e a equipe já está no local. A previsão de volta é {queda.previsao}."
        end: close
      # &nome guarda um passo, e *nome o repete em outro assunto.
      - &cpf {id: cpf, label: CPF, ask: "Qual é o CPF do titular?", type: cpf}
      - &cliente {id: cliente, system: erp, get: "/clientes/{cpf}"}
      - &desconhecido {when: not cliente, say: "Não achei esse CPF.", retry: cpf}
      - when: cliente.bloqueado
        say: Sua conexão está suspensa por uma fatura em atraso. Chamei o financeiro para resolver com você.
        end: handoff
        team: financeiro
      - id: voltou
        label: Voltou ao reiniciar
        ask: "{cliente.nome}, tire o modem da tomada por 30 segundos e ligue de novo. A internet voltou?"
        type: boolean
      - {when: voltou, say: "Que bom! Se cair de novo, é só chamar.", end: close}
      - {id: turno, label: Visita, ask: "Qual é o melhor turno para o técnico?", type: choice, options: [Manhã, Tarde]}
    on_confirm:
      - {id: chamado, system: erp, post: /chamados, json: {cliente: "{cliente.id}", turno: "{turno}"}}
      - {when: not chamado, say: "Você já tem um chamado aberto. Vou ver com a equipe como ele está.", end: handoff}
      - {say: "Abri o chamado {chamado.protocolo}. O técnico vai em {chamado.dia}.", end: close}

  - id: fatura
    title: Segunda via da fatura
    examples:
      - preciso do boleto
      - me manda o código pix
      - quero pagar a conta
      - não recebi a fatura deste mês
    team: financeiro
    questions:
      - *cpf
      - *cliente
      - *desconhecido
      - {id: fatura, system: erp, get: "/clientes/{cpf}/fatura"}
      - {when: not fatura, say: "{cliente.nome}, você não tem fatura em aberto.", end: close}
      - {say: "Sua fatura é de R$ {fatura.valor} e vence em {fatura.vencimento}.", file: "{fatura.pdf}"}
      - {say: "Pix copia e cola:\n{fatura.pix}", end: close}

knowledge: [faq.md]

teams:
  suporte: {title: Suporte, members: [ana], notify: [suporte@example.com]}
  financeiro: {title: Financeiro, members: [bruno], notify: [financeiro@example.com]}
handoff: {team: suporte}
