id: buffet
name: Buffet Jabuticaba
access: public
topics:
  - id: casamento
    title: Casamento
    examples: [vou me casar, festa de casamento, jantar de noivado, recepção depois da cerimônia]
    questions:
      - {id: convidados, label: Convidados, ask: "Quantos convidados?", type: integer}
      - {id: verba, label: Verba, ask: "Quanto você pretende gastar, em reais?", type: number}
      - id: servico
        label: Serviço
        ask: Qual serviço você prefere?
        type: choice
        options: [Coquetel, Jantar completo, Só doces e bolo]
  - id: infantil
    title: Festa infantil
    examples: [aniversário do meu filho, festa para crianças, festinha de um ano, recreação e brinquedos]
    questions:
      - {id: tema, label: Tema, ask: "Qual vai ser o tema da festa?", type: text}
      - {id: data, label: Data, ask: "Em que dia vai ser?", type: date}
  - id: corporativo
    title: Eventos corporativos
    examples: [confraternização da empresa, coffee break para treinamento, almoço para um congresso]
    questions:
      - {id: participantes, label: Participantes, ask: "Quantos participantes?", type: integer}
  - id: churrasco
    title: Churrasco em domicílio
    examples: [churrasco na minha casa, contratar um churrasqueiro, carne assada na chácara]
    questions:
      - {id: bebidas, label: Bebidas, ask: "Quer incluir as bebidas?", type: boolean}
out_of_scope: [trabalhar de garçom, entrega de marmita, aluguel de vestido]
collect:
  - {id: nome, label: Nome, ask: "Como você se chama?", type: name}
  - {id: email, label: E-mail, ask: "Para qual e-mail mandamos a proposta?", type: email}
  - {id: cep, label: CEP, ask: "Qual é o CEP do local?", type: cep}
  - {id: cnpj, label: CNPJ, ask: "Se a nota for para empresa, qual é o CNPJ?", type: cnpj, required: false}
