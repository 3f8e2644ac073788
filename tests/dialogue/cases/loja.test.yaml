# Model-labelled. Each conversation ends in the turn that once went wrong.
playbook: loja
conversations:
  - name: "A menu's number picks that line: 1"
    turns: [{user: "oi"},
      {user: "1", topic: "redes"}]
  - name: "A menu's number picks that line: 1"
    turns: [{user: "quero assinar a internet"},
      {user: "1", fields: {"plano": "300 Mega"}}]
  - name: "A time is not a position: pode ser às 2"
    turns: [{user: "marcar uma visita técnica"}, {user: "o modem apaga sozinho"}, {user: "amanhã"},
      {user: "pode ser às 2", fields: {"hora": "14:00"}}]
  - name: "A time is not a position: 14h"
    turns: [{user: "marcar uma visita técnica"}, {user: "o modem apaga sozinho"}, {user: "amanhã"},
      {user: "14h", fields: {"hora": "14:00"}}]
  - name: "A time is not a position: 9h"
    turns: [{user: "marcar uma visita técnica"}, {user: "o modem apaga sozinho"}, {user: "amanhã"},
      {user: "9h", fields: {"hora": "09:00"}}]
  - name: "A question or a remark is not an answer: faz em 10x sem juros"
    turns: [{user: "o wifi vive caindo"},
      {user: "faz em 10x sem juros", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: tem garantia de 1 ano"
    turns: [{user: "o wifi vive caindo"},
      {user: "tem garantia de 1 ano", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: usa cabo cat 6"
    turns: [{user: "o wifi vive caindo"},
      {user: "usa cabo cat 6", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: fica no 5 andar"
    turns: [{user: "o wifi vive caindo"},
      {user: "fica no 5 andar", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: meu orçamento é 2000 reais"
    turns: [{user: "o wifi vive caindo"},
      {user: "meu orçamento é 2000 reais", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: é um escritório de 200m2"
    turns: [{user: "o wifi vive caindo"},
      {user: "é um escritório de 200m2", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: nao sei, sao 2 andares"
    turns: [{user: "o wifi vive caindo"},
      {user: "nao sei, sao 2 andares", fields: {"pontos": null}}]
  - name: "A question or a remark is not an answer: tem taxa de urgencia"
    turns: [{user: "o wifi vive caindo"}, {user: "20"},
      {user: "tem taxa de urgencia", fields: {"prazo": null}}]
  - name: "A question or a remark is not an answer: daqui a 2 meses"
    turns: [{user: "o wifi vive caindo"}, {user: "20"},
      {user: "daqui a 2 meses", asking: "prazo", fields: {"prazo": null}}]
  - name: "A question or a remark is not an answer: beleza, obrigado"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "aceita pix?"},
      {user: "beleza, obrigado", fields: {"servidor": null}}]
  - name: "A question or a remark is not an answer: e se for 30 pontos?"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "e se for 30 pontos?", fields: {"pontos": 20}}]
  - name: "A question or a remark is not an answer: vixi"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"},
      {user: "vixi", fields: {"nome": null}}]
  - name: "A question or a remark is not an answer: é golpe"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"},
      {user: "é golpe", fields: {"nome": null}}]
  - name: "A question or a remark is not an answer: ana lima@example.com"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"},
      {user: "ana lima@example.com", fields: {"email": null}}]
  - name: "A question or a remark is not an answer: o modem apaga sozinho, faz 3 dias"
    turns: [{user: "marcar uma visita técnica"},
      {user: "o modem apaga sozinho, faz 3 dias", asking: "dia", fields: {"dia": null}}]
  - name: "A value is read whole or not at all: 12 de março de 90"
    turns: [{user: "quero assinar a internet"}, {user: "500 Mega"},
      {user: "12 de março de 90", fields: {"nascimento": "1990-03-12"}}]
  - name: "A value is read whole or not at all: 12 de março, 1990"
    turns: [{user: "quero assinar a internet"}, {user: "500 Mega"},
      {user: "12 de março, 1990", fields: {"nascimento": "1990-03-12"}}]
  - name: "A value is read whole or not at all: 12 de março, 2031"
    turns: [{user: "marcar uma visita técnica"}, {user: "o modem apaga sozinho"},
      {user: "12 de março, 2031", fields: {"dia": "2031-03-12"}}]
  - name: "A value is read whole or not at all: qualquer dia menos segunda"
    turns: [{user: "marcar uma visita técnica"}, {user: "o modem apaga sozinho"},
      {user: "qualquer dia menos segunda", fields: {"dia": null}}]
  - name: "A value is read whole or not at all: primeira sexta de julho"
    turns: [{user: "marcar uma visita técnica"}, {user: "o modem apaga sozinho"},
      {user: "primeira sexta de julho", fields: {"dia": "2030-07-05"}}]
  - name: "A value is read whole or not at all: cento e vinte e cinco reais e cinquenta centavos"
    turns: [{user: "quero assinar a internet"}, {user: "500 Mega"}, {user: "12/03/1990"},
      {user: "cento e vinte e cinco reais e cinquenta centavos", fields: {"renda": 125.5}}]
  - name: "A value is read whole or not at all: 2 bilhões"
    turns: [{user: "quero assinar a internet"}, {user: "500 Mega"}, {user: "12/03/1990"},
      {user: "2 bilhões", fields: {"renda": 2000000000}}]
  - name: "A correction: bota mais 5 pontos"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "bota mais 5 pontos", fields: {"pontos": 25}}]
  - name: "A correction: tira 2 pontos"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "tira 2 pontos", fields: {"pontos": 18}}]
  - name: "A correction: faltou meu sobrenome, Souza"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "faltou meu sobrenome, Souza", fields: {"nome": "Ana Souza"}}]
  - name: "A correction: são 25 pontos e nao 20"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"},
      {user: "são 25 pontos e nao 20", fields: {"pontos": 25}}]
  - name: "A finished request is never thrown away: sim, pode cancelar"
    turns: [{user: "quero cancelar meu contrato"}, {user: "4711"}, {user: "Ana Lima"}, {user: "ana@example.com"},
      {user: "sim, pode cancelar", state: "HANDOFF_PENDING", handoff_reason: "confirmed"}]
  - name: "A finished request is never thrown away: isso, cancela"
    turns: [{user: "quero cancelar meu contrato"}, {user: "4711"}, {user: "Ana Lima"}, {user: "ana@example.com"},
      {user: "isso, cancela", state: "HANDOFF_PENDING", handoff_reason: "confirmed"}]
  - name: "A finished request is never thrown away: sim, pode me ligar"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "sim, pode me ligar", state: "HANDOFF_PENDING", handoff_reason: "confirmed"}]
  - name: "A finished request is never thrown away: pode finalizar"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "pode finalizar", state: "HANDOFF_PENDING", handoff_reason: "confirmed"}]
  - name: "A finished request is never thrown away: obrigado, até mais"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "obrigado, até mais", close_reason: null}]
  - name: "A finished request is never thrown away: ok, depois eu confirmo"
    turns: [{user: "o wifi vive caindo"}, {user: "20"}, {user: "Urgente"}, {user: "não"}, {user: "Ana"}, {user: "ana@example.com"},
      {user: "ok, depois eu confirmo", state: "CONFIRM"}]
  - name: "A finished request is never thrown away: chega quando"
    turns: [{user: "o wifi vive caindo"}, {user: "20"},
      {user: "chega quando", close_reason: null}]
  - name: "A natural answer: o mais rápido possível"
    turns: [{user: "o wifi vive caindo"}, {user: "20"},
      {user: "o mais rápido possível", fields: {"prazo": "Urgente"}}]
  - name: "The knowledge: vcs atendem em Sorocaba?"
    turns: [{user: "o wifi vive caindo"},
      {user: "vcs atendem em Sorocaba?", reply: "outras cidades"}]
  - name: "The knowledge: da pra dividir no cartao?"
    turns: [{user: "o wifi vive caindo"},
      {user: "da pra dividir no cartao?", reply: "10 vezes"}]
  - name: "The knowledge: quanto fica?"
    turns: [{user: "o wifi vive caindo"},
      {user: "quanto fica?", reply: "R$ 180,00"}]
  - name: "The knowledge: e cerca elétrica?"
    turns: [{user: "o wifi vive caindo"}, {user: "vocês fazem drone?"}, {user: "e alarme, vocês têm?"},
      {user: "e cerca elétrica?", state: "QUALIFYING"}]
