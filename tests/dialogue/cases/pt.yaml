# Several unrelated businesses in one playbook, a topic each.
id: pt
access: public
topics:
  - id: mesa
    title: Reservar mesa
    examples: [quero reservar uma mesa, tem mesa pra hoje, reserva para o jantar]
    questions:
      - {id: pessoas, label: Pessoas, ask: "Para quantas pessoas?", type: integer, min: 1, max: 30}
      - {id: dia, label: Dia, ask: "Para que dia?", type: date, min: today}
      - {id: hora, label: Horário, ask: "A que horas?", type: time, min: "11:00", max: "23:00"}
      - {id: area, label: Área, ask: "Prefere qual área?", type: choice, options: [Salão, Varanda, Tanto faz]}
      - {id: obs, label: Observação, ask: "Alguma observação?", required: false}
  - id: cameras
    title: Instalar câmeras
    examples: [quero câmeras de segurança, monitorar minha casa, instalação de cftv]
    questions:
      - {id: cameras, label: Câmeras, ask: "Quantas câmeras?", type: integer}
      - {id: onde, label: Local, ask: "Área interna ou externa?", type: choice, options: [Interna, Externa, As duas]}
      - {id: wifi, label: Wi-Fi, ask: "O local tem wi-fi?", type: boolean}
      - {id: verba, label: Orçamento, ask: "Quanto pretende investir?", type: number}
      - {id: pagamento, label: Pagamento, ask: "Como prefere pagar?", type: choice, options: [Pix, Boleto, Cartão de crédito, Cartão de débito]}
  - id: banho
    title: Banho e tosa
    examples: [dar banho no cachorro, tosar meu gato, marcar um banho]
    questions:
      - {id: pet, label: Nome do pet, ask: "Qual é o nome do pet?", type: name}
      - {id: porte, label: Porte, ask: "Qual é o porte?", type: choice, options: [Pequeno, Médio, Grande]}
      - {id: peso, label: Peso, ask: "Quanto ele pesa?", type: number}
      - {id: idade, label: Idade, ask: "Qual é a idade dele?", type: integer}
      - {id: periodo, label: Período, ask: "Qual período?", type: choice, options: [Manhã, Tarde, Noite]}
      - {id: busca, label: Buscar em casa, ask: "Quer que a gente busque em casa?", type: boolean}
  - id: oficina
    title: Revisão do carro
    examples: [fazer a revisão, meu carro está com barulho, trocar o óleo]
    questions:
      - {id: placa, label: Placa, ask: "Qual é a placa?", pattern: "[A-Z]{3}[0-9][A-Z0-9][0-9]{2}"}
      - {id: defeito, label: Defeito, ask: "O que o carro tem?"}
      - {id: km, label: Quilometragem, ask: "Qual é a quilometragem?", type: integer}
      - {id: vaga, label: Horário, ask: "Qual horário?", type: choice, options: [Terça 8h, Terça 14h30, Quarta 8h, Quinta 10h]}
  - id: imovel
    title: Alugar imóvel
    examples: [procuro apartamento para alugar, casa para locação, quero alugar]
    questions:
      - {id: quartos, label: Quartos, ask: "Quantos quartos?", type: choice, options: [2 quartos, 3 quartos, 4 ou mais]}
      - {id: faixa, label: Faixa de preço, ask: "Qual faixa de preço?", type: choice, options: [Até R$ 2.000, De R$ 2.001 a R$ 4.000, Acima de R$ 4.000]}
      - {id: renda, label: Renda mensal, ask: "Qual é a sua renda mensal?", type: number}
      - {id: nascimento, label: Nascimento, ask: "Qual é a sua data de nascimento?", type: date}
      - {id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [O quanto antes, Este mês, Próximo mês, Sem pressa]}
  - id: trancar
    title: Trancar matrícula
    examples: [quero sair da academia, encerrar meu plano, parar de treinar]
    questions:
      - {id: matricula, label: Matrícula, ask: "Qual é o número da matrícula?", type: integer}
      - {id: motivo, label: Motivo, ask: "Qual é o motivo?"}
  - id: troca
    title: Trocar produto
    examples: [a roupa não serviu, fazer uma troca, veio o tamanho errado]
    questions:
      - {id: compra, label: Data da compra, ask: "Quando você comprou?", type: date}
      - {id: tamanho, label: Tamanho, ask: "Qual tamanho você quer?", type: choice, options: [P, M, G, GG]}
  - id: consulta
    title: Marcar consulta
    examples: [quero marcar uma consulta, agendar com o dentista, preciso de avaliação]
    questions:
      - {id: convenio, label: Convênio, ask: "Você tem convênio?", type: boolean}
      - {id: plano, label: Plano, ask: "Qual é o plano?", type: choice, options: [Unimed, Bradesco Saúde, SulAmérica, Outro]}
      - {id: medico, label: Profissional, ask: "Com quem?", type: choice, options: [Dra. Ana Souza, Dr. Paulo Lima, Qualquer um]}
      - {id: agenda, label: Consulta, ask: "Qual destas?", type: choice, options: [10/01 às 14:00, 15/01 às 09:00, 15/01 às 16:30]}
      - {id: cpf, label: CPF, ask: "Qual é o seu CPF?", type: cpf}
      - {id: primeira, label: Primeira consulta, ask: "É a sua primeira consulta?", type: boolean}
  - id: pizza
    title: Pedir pizza
    examples: [quero uma pizza, fazer um pedido, entrega de pizza]
    questions:
      - {id: sabor, label: Sabor, ask: "Qual sabor?", type: choice, options: [Calabresa, Frango com catupiry, 4 queijos, Portuguesa]}
      - {id: quantidade, label: Quantidade, ask: "Quantas você quer?", type: integer}
      - {id: entrega, label: Entrega, ask: "Entrega ou retirada?", type: choice, options: [Entrega, Retirada]}
      - {id: endereco, label: Endereço, ask: "Qual é o endereço?"}
      - {id: cep, label: CEP, ask: "E o CEP?", type: cep}
      - {id: troco, label: Troco, ask: "Troco para quanto?", type: number, required: false}
  - id: pousada
    title: Reservar hospedagem
    examples: [tem quarto disponível, diária na pousada, quero me hospedar]
    questions:
      - {id: entrada, label: Entrada, ask: "Qual é a data de entrada?", type: date}
      - {id: saida, label: Saída, ask: "E a de saída?", type: date}
      - {id: adultos, label: Adultos, ask: "Quantos adultos?", type: integer}
      - {id: criancas, label: Crianças, ask: "Quantas crianças?", type: integer}
      - {id: cafe, label: Café da manhã, ask: "Quer incluir café da manhã?", type: boolean}
  - id: solar
    title: Energia solar
    examples: [colocar placa solar, baixar a conta de luz, painel fotovoltaico]
    questions:
      - {id: conta, label: Conta de luz, ask: "Quanto vem a sua conta de luz?", type: number}
      - {id: telhado, label: Telhado, ask: "Como é o telhado?", type: choice, options: [Cerâmica, Metálico, Laje, Não sei]}
      - {id: cidade, label: Cidade, ask: "Em que cidade?"}
      - {id: metragem, label: Área, ask: "Qual é a área do telhado, em m²?", type: number}
      - {id: proprio, label: Imóvel próprio, ask: "O imóvel é próprio?", type: boolean}
collect:
  - {id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}
  - {id: email, label: E-mail, ask: "Qual é o seu e-mail?", type: email}
  - {id: fone, label: Telefone, ask: "E o telefone?", type: phone, required: false}
