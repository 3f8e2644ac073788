# yaml-language-server: $schema=script.schema.json
# `results` faz o papel da agenda, e `calls` confere o que foi pedido a ela. Nada sai pela rede.
playbook: clinica
conversations:
  - name: Marca, e confirma no lembrete
    results: &agenda
      paciente: {nome: Ana}
      livres: ["09:00", "14:00"]
      marcadas: [{id: 7, label: 10/01 às 14:00}]
      consulta: {id: 7}
      cancelada: true
    turns:
      - {user: quero marcar uma consulta, topic: marcar, asking: cpf}
      - {user: 529.982.247-25, calls: [GET /pacientes/52998224725], reply: "particular, Ana?"}
      - {user: particular, asking: dia}
      - {user: 10/01, calls: ["GET /livres?dia=2030-01-10"], choices: ["09:00", "14:00"]}
      - {user: "14:00", state: CONFIRM, calls: []}
      - user: sim
        calls: [{post: /consultas, json: {cpf: "52998224725", dia: 2030-01-10, hora: "14:00"}}]
        reminders: [{remind: lembrete, key: "7", at: 2030-01-09 14:00}]
        reply: Protocolo 7
        state: CLOSED
      - {open: lembrete, asking: vem}
      - {user: sim, reply: até lá, state: CLOSED}

  - name: CPF desconhecido, dia cheio e horário tomado
    results: *agenda
    turns:
      - {user: quero marcar uma consulta}
      - {user: 111.444.777-35, results: {paciente: null}, reply: Não achei, asking: cpf}
      - {user: 529.982.247-25}
      - {user: convênio, asking: carteirinha}
      - {file: carteirinha.jpg, asking: dia}
      - {user: 13/01, results: {livres: []}, reply: Não tenho horário, asking: dia}
      - {user: 14/01}
      - {user: "09:00", state: CONFIRM}
      - {user: sim, results: {consulta: null}, reply: ocupado, asking: dia, fields: {hora: null}}

  - name: Remarca, e o lembrete muda junto
    results: *agenda
    turns:
      - {user: preciso remarcar, topic: remarcar}
      - {user: 529.982.247-25, choices: [10/01 às 14:00]}
      - {user: "1", fields: {qual: 7}}
      - {user: 17/01}
      - {user: "09:00", state: CONFIRM}
      - user: sim
        calls: [PUT /consultas/7]
        reminders: [{remind: lembrete, key: "7", at: 2030-01-16 09:00}]
        reply: Remarcado

  - name: Cancela, e o lembrete some
    results: *agenda
    turns:
      - {user: preciso desmarcar, topic: cancelar}
      - {user: 529.982.247-25}
      - {user: "1", state: CONFIRM}
      - user: sim
        calls: [DELETE /consultas/7]
        reminders: [{cancel_reminder: lembrete, key: "7"}]
        reply: Cancelei a consulta de 10/01 às 14:00

  - name: Cancela o que a recepção já tinha cancelado
    results: *agenda
    turns:
      - {user: preciso desmarcar}
      - {user: 111.444.777-35, results: {paciente: null}, asking: cpf}
      - {user: 529.982.247-25}
      - {user: "1"}
      - {user: sim, results: {cancelada: null}, reply: já não estava}

  - name: Sem consulta marcada
    results: {paciente: {nome: Ana}, marcadas: []}
    turns:
      - {user: preciso remarcar}
      - {user: 529.982.247-25, reply: não tem consulta, state: CLOSED}

  - name: Não vai poder vir
    turns:
      - {open: lembrete}
      - {user: não, state: HANDOFF_PENDING, team: recepcao}

  - name: A agenda está fora do ar
    turns:
      - {user: quero marcar uma consulta}
      - {user: 529.982.247-25, fails: paciente, handoff_reason: call_failed}
