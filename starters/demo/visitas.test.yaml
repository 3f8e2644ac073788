playbook: visitas
conversations:
  - name: Marca uma visita, depois de um dia cheio e de um horário tomado
    results: {livres: ["09:00", "14:00"], visita: {protocolo: 1001}}
    turns:
      - {user: quero marcar uma visita, topic: agendar, asking: dia}
      - {user: amanhã, results: {livres: []}, reply: Não tenho horário, asking: dia}
      - {user: 10/01, choices: ["09:00", "14:00"]}
      - {user: "14:00", asking: nome}
      - {user: Ana Lima, state: CONFIRM}
      - {user: sim, results: {visita: null}, reply: ocupado, asking: dia}
      - {user: 11/01}
      - {user: "09:00", state: CONFIRM}
      - {user: sim, calls: [visita], reply: Protocolo 1001, state: CLOSED}
