# Several unrelated businesses in one playbook, a topic each.
id: en
language: en
access: public
topics:
  - id: table
    title: Book a table
    examples: [I'd like a reservation, table for dinner, can we get a table]
    questions:
      - {id: guests, label: Guests, ask: "How many guests?", type: integer, min: 1, max: 30}
      - {id: day, label: Day, ask: "Which day?", type: date, min: today}
      - {id: time, label: Time, ask: "What time?", type: time, min: "11:00", max: "23:00"}
      - {id: seating, label: Seating, ask: "Where would you like to sit?", type: choice, options: [Inside, Patio, Bar]}
      - {id: notes, label: Notes, ask: "Any allergies?"}
  - id: windows
    title: Window cleaning
    examples: [my windows are dirty, wash the windows, window cleaner]
    questions:
      - {id: windows, label: Windows, ask: "How many windows?", type: integer}
      - {id: side, label: Side, ask: "Inside or outside?", type: choice, options: [Inside, Outside, Both]}
      - {id: ladder, label: Ladder, ask: "Do you have a ladder?", type: boolean}
      - {id: when, label: Urgency, ask: "How soon?", type: choice, options: [Urgent, This week, No rush]}
      - {id: slot, label: Slot, ask: "Which slot?", type: choice, options: ["9:00 AM", "11:30 AM", "2:00 PM", "4:00 PM"]}
  - id: loan
    title: Personal loan
    examples: [I need to borrow money, apply for a loan, get credit]
    questions:
      - {id: amount, label: Amount, ask: "How much would you like to borrow?", type: number}
      - {id: term, label: Term, ask: "Over how long?", type: choice, options: [12 months, 24 months, 3 years]}
      - {id: born, label: Date of birth, ask: "What is your date of birth?", type: date}
      - {id: check, label: Credit check, ask: "Can we run a credit check?", type: boolean}
  - id: quit
    title: End membership
    examples: [I want to leave the gym, terminate my plan, close my account]
    questions:
      - {id: member, label: Member number, ask: "What is your member number?", type: integer}
      - {id: reason, label: Reason, ask: "Why are you leaving?"}
  - id: phone
    title: Phone repair
    examples: [my screen is cracked, fix my phone, battery dies fast]
    questions:
      - {id: model, label: Model, ask: "Which model?", type: choice, options: [iPhone 13, iPhone 13 Pro, iPhone 14, Galaxy S23, Other]}
      - {id: fault, label: Problem, ask: "What's wrong with it?"}
      - {id: bought, label: Purchase date, ask: "When did you buy it?", type: date}
      - {id: insured, label: Insured, ask: "Is it insured?", type: boolean}
      - {id: mobile, label: Phone number, ask: "What number can we reach you on?", type: phone}
  - id: daycare
    title: Daycare enrollment
    examples: [enroll my son, looking for childcare, do you have a spot for my daughter]
    questions:
      - {id: child, label: Child's name, ask: "What is your child's name?", type: name}
      - {id: age, label: Age, ask: "How old are they?", type: integer}
      - {id: days, label: Days a week, ask: "How many days a week?", type: integer, max: 5}
      - {id: schedule, label: Schedule, ask: "Which schedule?", type: choice, options: [Mornings, Afternoons, Full day]}
      - {id: start, label: Start date, ask: "When would you like to start?", type: date}
collect:
  - {id: name, label: Name, ask: "What is your name?", type: name}
  - {id: email, label: Email, ask: "And your email?", type: email}
