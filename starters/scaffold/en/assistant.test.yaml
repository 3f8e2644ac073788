# yaml-language-server: $schema=script.schema.json
# `prosa check` plays these conversations, and checks only what each turn writes down.
playbook: assistant
conversations:
  - name: A quote, from hello to an operator
    turns:
      - {user: Hello, state: TRIAGE}
      - {user: I would like a quote, topic: quote, asking: quantity}
      - {user: "do you accept credit cards?", reply: bank transfers, asking: quantity}
      - {user: "20", fields: {quantity: 20}}
      - {user: Urgent, asking: name}
      - {user: Ann Lee, asking: email}
      - {user: ann@example.com, state: CONFIRM}
      - {user: "yes", state: HANDOFF_PENDING}
      - {operator: takeover, state: HUMAN}
      - {operator: close, state: CLOSED}

  - name: Out of the portfolio
    turns:
      - {user: I want to send a job application, state: OUT_OF_SCOPE}

  - name: The menu's first option
    turns:
      - {user: Hello, choices: [Get a quote, Problem with an order]}
      - {user: "1", topic: quote}

  - name: The menu's second option
    turns:
      - {user: Hello}
      - {user: "2", topic: problem, asking: account}
