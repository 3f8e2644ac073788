id: movers
name: Maple Movers
language: en
access: public
timezone: America/New_York
topics:
  - id: home
    title: Home move
    examples: [I am moving house, moving to a new apartment, relocating my family]
    questions:
      - {id: bedrooms, label: Bedrooms, ask: "How many bedrooms?", type: integer}
      - {id: day, label: Moving day, ask: "What day is the move?", type: date}
      - {id: packing, label: Packing, ask: "Who packs?", type: choice, options: [Full service, Fragile items only, Self pack]}
  - id: office
    title: Office relocation
    examples: [our company is changing offices, move desks and computers, relocate a business]
    questions:
      - {id: desks, label: Desks, ask: "How many desks?", type: integer}
  - id: storage
    title: Storage
    examples: [I need a storage unit, keep my furniture for a few months, somewhere to store boxes]
    questions:
      - {id: pickup, label: Pickup, ask: "Should we pick your things up?", type: boolean}
out_of_scope: [job application, car shipping]
collect:
  - {id: name, label: Name, ask: "What is your name?", type: name}
  - {id: email, label: Email, ask: "And your email?", type: email}
  - {id: phone, label: Phone, ask: "A phone number, if you like?", type: phone, required: false}
