id: clinica
name: Clínica Sorriso Pleno
access: public
topics:
  - id: limpeza
    title: Limpeza e avaliação
    examples: [quero fazer uma limpeza, consulta de rotina, tirar o tártaro, check-up dos dentes]
    questions:
      - {id: data, label: Data, ask: "Para que dia você quer marcar?", type: date}
      - {id: periodo, label: Período, ask: "Em qual período?", type: choice, options: [Manhã, Tarde, Noite]}
      - {id: convenio, label: Convênio, ask: "Você tem convênio odontológico?", type: boolean}
  - id: aparelho
    title: Aparelho ortodôntico
    examples: [quero colocar aparelho, meus dentes são tortos, alinhador invisível, manutenção do aparelho]
    questions:
      - {id: idade, label: Idade, ask: "Qual é a idade do paciente?", type: integer}
  - id: implante
    title: Implantes e próteses
    examples: [perdi um dente, quero fazer implante, trocar a dentadura, colocar uma coroa]
    questions:
      - {id: dentes, label: Dentes, ask: "Quantos dentes faltam?", type: integer}
  - id: clareamento
    title: Clareamento
    examples: [quero clarear os dentes, meus dentes estão amarelados, deixar o sorriso mais branco]
    questions:
      - {id: sensibilidade, label: Sensibilidade, ask: "Você tem sensibilidade nos dentes?", type: boolean}
  - id: dor
    title: Dor e emergência
    examples: [estou com dor de dente, meu dente quebrou, a gengiva está inchada, caiu a obturação]
    questions:
      - {id: sintoma, label: Sintoma, ask: "O que você está sentindo?", type: text}
out_of_scope: [vaga de emprego, consulta com dermatologista, dentista para cachorro]
collect:
  - {id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}
  - {id: telefone, label: Telefone, ask: "Qual é o melhor telefone para contato?", type: phone}
  - {id: cpf, label: CPF, ask: "Qual é o seu CPF?", type: cpf, required: false}
