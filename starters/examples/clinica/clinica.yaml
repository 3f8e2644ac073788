# yaml-language-server: $schema=playbook.schema.json
# Uma clínica que marca, remarca e cancela consultas sozinha. Experimente com o CPF 529.982.247-25.
id: clinica
name: Clínica Sorriso
language: pt-BR
access: public

systems:
  agenda:
    url: "${AGENDA_URL:-http://127.0.0.1:8101}"
    headers: {Authorization: "Bearer ${AGENDA_TOKEN:-exemplo}"}
    idempotent: true  # A agenda só grava uma vez cada Idempotency-Key, então Prosa pode repetir o pedido.
    dev: agenda.py    # `prosa dev` roda este arquivo. Apague a linha quando usar a agenda de verdade.

topics:
  - id: marcar
    title: Marcar consulta
    examples:
      - quero marcar uma consulta
      - tem horário amanhã?
      - agendar uma limpeza
      - preciso de um dentista
      - queria fazer uma avaliação
    questions:
      # &nome guarda um passo, e *nome o repete em outro assunto.
      - &cpf {id: cpf, label: CPF, ask: "Qual é o seu CPF?", type: cpf}
      - &paciente {id: paciente, system: agenda, get: "/pacientes/{cpf}"}
      - &desconhecido {when: not paciente, say: "Não achei esse CPF.", retry: cpf}
      - id: pagamento
        label: Pagamento
        ask: "Convênio ou particular, {paciente.nome}?"
        type: choice
        options: [Convênio, Particular]
      - id: carteirinha
        label: Carteirinha
        when: pagamento == "Convênio"
        ask: Mande uma foto da carteirinha.
        type: file
      - &dia {id: dia, label: Dia, ask: "Para que dia?", type: date, min: today, max: today+365}
      - &livres {id: livres, system: agenda, get: "/livres?dia={dia}"}
      - &cheio {when: not livres, say: "Não tenho horário livre em {dia}.", retry: dia}
      - &hora {id: hora, label: Horário, ask: "Qual horário?", type: choice, options_from: livres}
    on_confirm:
      - {id: consulta, system: agenda, post: /consultas, json: {cpf: "{cpf}", dia: "{dia}", hora: "{hora}"}}
      - &ocupado {when: not consulta, say: "Esse horário acabou de ser ocupado.", retry: dia}
      - &lembrete
        remind: lembrete
        key: "{consulta.id}"  # Ao remarcar, o lembrete novo toma o lugar do que tem a mesma chave.
        at: "{dia} {hora}"
        before: 86400
        text: "Olá, {paciente.nome}! Sua consulta é em {dia}, às {hora}."
        template: lembrete_consulta
        params: {hora: "{hora}"}
      - {say: "Marcado para {dia}, às {hora}! Protocolo {consulta.id}.", end: close}

  - id: remarcar
    title: Remarcar consulta
    examples:
      - preciso remarcar
      - mudar o dia da minha consulta
      - trocar meu horário
      - dá para adiar?
      - reagendar para outra data
    questions:
      - *cpf
      - *paciente
      - *desconhecido
      - &marcadas {id: marcadas, system: agenda, get: "/consultas?cpf={cpf}"}
      - &nenhuma {when: not marcadas, say: "{paciente.nome}, você não tem consulta marcada.", end: close}
      - &qual {id: qual, label: Consulta, ask: "Qual consulta?", type: choice, options_from: marcadas}
      - *dia
      - *livres
      - *cheio
      - *hora
    on_confirm:
      - {id: consulta, system: agenda, put: "/consultas/{qual}", json: {dia: "{dia}", hora: "{hora}"}}
      - *ocupado
      - *lembrete
      - {say: "Remarcado para {dia}, às {hora}.", end: close}

  - id: cancelar
    title: Cancelar consulta
    examples:
      - quero cancelar minha consulta
      - desmarcar o dentista
      - não vou poder ir
      - preciso desmarcar
    questions: [*cpf, *paciente, *desconhecido, *marcadas, *nenhuma, *qual]
    on_confirm:
      - {id: cancelada, system: agenda, delete: "/consultas/{qual}"}
      - {cancel_reminder: lembrete, key: "{qual}"}
      - {when: not cancelada, say: "Essa consulta já não estava na agenda.", end: close}
      - {say: "Cancelei a consulta de {qual}.", end: close}

  - id: lembrete
    title: Confirmar presença
    hidden: true  # Não aparece no menu: é o lembrete que abre este assunto.
    questions:
      - {id: vem, label: Presença, ask: "Você confirma a presença?", type: boolean}
      - {when: vem, say: "Combinado, até lá!", end: close}
      - {say: "Sem problema. A recepção já fala com você para achar outro dia.", end: handoff}

knowledge: [faq.md]

teams:
  recepcao: {title: Recepção, members: [ana, bruno], notify: [recepcao@example.com]}
handoff: {team: recepcao}

templates:
  - name: lembrete_consulta
    params: [hora]
    text: "Sua consulta na Clínica Sorriso é amanhã, às {hora}. Você confirma a presença?"
