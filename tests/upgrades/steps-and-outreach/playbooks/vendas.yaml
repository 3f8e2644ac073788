id: vendas
name: Rede Forte
description: Redes, segurança e suporte de TI para pequenas e médias empresas.
language: pt-BR
access: public

channels:
  meta: ["900000000000001"]
  evolution: [atendimento]

topics:
  - id: redes
    title: Redes e Wi-Fi
    examples:
      - o wifi vive caindo
      - cabeamento para o escritório novo
      - a internet está lenta
      - instalar pontos de rede
      - o sinal não chega nas salas do fundo
      - trocar o roteador e o switch
    questions:
      - {id: pontos, label: Pontos de rede, ask: "Quantos pontos de rede?", type: integer}
      - {id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [Urgente, Este mês, Sem pressa]}

  - id: cameras
    title: Câmeras de segurança
    examples:
      - instalar câmeras na loja
      - monitoramento por CFTV
      - o DVR parou de gravar
      - vigiar o estoque à noite
    questions:
      - {id: cameras, label: Câmeras, ask: "Quantas câmeras, mais ou menos?", type: integer}
      - id: ambiente
        label: Ambiente
        ask: Elas ficam em área interna ou externa?
        type: choice
        options: [Interna, Externa, As duas]

  - id: suporte
    title: Suporte de TI mensal
    examples:
      - terceirizar a TI da empresa
      - contrato de manutenção dos computadores
      - cuidar do servidor e do backup
      - help desk para os funcionários
    questions:
      - {id: computadores, label: Computadores, ask: "Quantos computadores a empresa tem?", type: integer}
      - {id: servidor, label: Servidor próprio, ask: "Vocês têm servidor próprio?", type: boolean}

out_of_scope: [conserto de celular, vaga de emprego, conserto de videogame]

collect:
  - {id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}
  - {id: email, label: E-mail, ask: "E o seu e-mail?", type: email}
  - {id: cnpj, label: CNPJ, ask: "Qual é o CNPJ?", type: cnpj, required: false}

knowledge: [faq.md]

handoff:
  notify: [comercial@example.com]
  escalate: [gerencia@example.com]

templates:
  - name: retomar_contato
    params: [nome]
    text: "Olá, {nome}! Aqui é da Rede Forte. Podemos continuar o seu atendimento?"

canned:
  - title: Apresentação
    text: Olá! Sou da equipe comercial da Rede Forte e já estou com os seus dados. Vamos lá?
  - title: Agendar visita
    text: Podemos marcar uma visita técnica, sem custo. Qual dia e período ficam melhores para você?
  - title: Proposta enviada
    text: Acabei de enviar a proposta para o seu e-mail. Qualquer dúvida, é só chamar por aqui.

timers: {renotify: 300, idle: 82800, burst: 1.5}
