id: visitas
name: Visitas Rede Forte
description: Agenda uma visita técnica do começo ao fim, sem chamar ninguém.
language: pt-BR
access: public

topics:
  - id: agendar
    title: Agendar uma visita
    examples: [quero marcar uma visita, preciso de um técnico aqui, "tem horário amanhã?", agendar vistoria]
    questions:
      - {id: dia, label: Dia, ask: "Para que dia?", type: date, min: today+1}
      - {id: livres, python: visitas.py:livres, idempotent: true}
      - {when: not livres, say: "Não tenho horário livre em {dia}.", retry: dia}
      - {id: hora, label: Horário, ask: "Qual horário?", type: choice, options_from: livres}
    on_confirm:
      - {id: visita, python: visitas.py:marcar, idempotent: true}
      - {when: not visita, say: "Esse horário acabou de ser ocupado.", retry: dia}
      - {say: "Marcado para {dia}, às {hora}! Protocolo {visita.protocolo}.", end: close}

collect:
  - {id: nome, label: Nome, ask: "Quem recebe o técnico?", type: name}

handoff:
  notify: [comercial@example.com]
