"""Everyday Brazilian Portuguese vocabulary, for telling subjects and names apart."""

from domain.languages.lexicon import words
from domain.languages.tables import Naming

GENERAL = words("""
    ajuda ajudar ajude problema problemas duvida duvidas informacao informacoes assunto atendimento servico
    servicos orcamento orcamentos cotacao preco valor pedido solicitar pedir contratar contrato novo nova
    novos novas outro outra velho grande pequeno pequena melhor ruim boa bom mal direito rapido urgente hoje
    amanha ontem dia dias semana mes ano hora horas vez vezes tempo sempre vive toda manha tarde noite proximo
    primeira primeiro antes depois casa empresa escritorio loja sala predio condominio lugar local trabalho
    negocio fundo fundos andar area filho filha mae pai esposa marido familia cliente clientes pessoas
    funcionario funcionarios instalar instalacao montar trocar troca mudar arrumar consertar conserto reparo
    resolver marcar agendar agendamento horario comprar vender tirar pegar levar deixar receber chegar chegou
    abrir entrar olhada conhecer funciona funcionar funcionando parou pega veio deu ficando dando fazendo
    sendo tendo quer precisa sistema produto
""")

FACTS = words("""
    horario horarios funcionamento expediente endereco localizacao estacionamento garantia pagamento
    pagamentos pix cartao parcela parcelar parcelam parcelamento parcelado desconto descontos aceita aceitam
    convenio convenios frete taxa prazo demora demoram abre abrem aberto abertos fecha fecham feriado feriados
    sabado sabados domingo domingos regiao cobra cobram cobrada gratis gratuito gratuita fiscal documentos
    politica fidelidade multa juros carencia promocao cupom reembolso
""")

THESAURUS = """
    conserto consertar consertam arrumar arrumam reparo reparar manutencao assistencia
    quebrou quebrado quebrada estragou pifou queimou trincou trincada defeito > conserto defeito manutencao
    instalar instalacao montar montagem implantar
    agendar marcar agendamento marcacao reservar reserva
    agendar marcar > consulta
    remarcar reagendar adiar remarcacao reagendamento
    cancelar cancelamento desmarcar rescindir encerrar encerramento
    cancelar cancela cancele encerra > cancelar cancelamento desmarcar encerrar rescindir trancar suspender
    comprar compra adquirir aquisicao
    alugar aluguel locacao locar
    vender venda anunciar
    devolver devolucao estorno reembolso
    orcamento cotacao proposta
    boleto fatura cobranca mensalidade
    entrega envio frete delivery encomenda
    rastrear rastreio rastreamento
    reclamacao reclamar queixa
    matricula inscricao matricular inscrever
    curso aula aulas turma
    emprego curriculo estagio contratando trabalhar recrutamento > emprego vaga trabalho
    emprestimo financiamento credito financiar
    imposto tributo irpf
    demitido demitida demissao rescisao fgts > trabalhista demissao
    divorcio separacao separar divorciar
    aposentadoria aposentar inss previdencia
    celular smartphone iphone android
    computador notebook laptop desktop
    internet wifi conexao
    roteador modem > internet wifi rede
    cabo cabos cabeamento fiacao
    camera cftv filmadora vigilancia monitoramento
    telefone telefonia ramal ramais pabx
    senha login acesso
    lento lenta lerdo lerda devagar lentidao travando
    cai caindo caiu queda oscilando instavel
    carro veiculo automovel
    moto motocicleta
    apartamento kitnet sobrado terreno > imovel
    cachorro cao cachorra cadela dog cachorrinho cachorrinha
    gato gata gatinho gatinha felino
    cachorro cao cachorra cadela gato gata bicho > pet animal
    vacina vacinar vacinacao imunizacao
    consulta avaliacao checkup
    dor doendo doi dolorido latejando
    dente dental dentario odontologico
    clarear branquear clareamento
    limpeza limpar higienizacao faxina
    cabelo corte cortar
    vazamento vazando goteira pingando infiltracao
    festa evento comemoracao
    bebe nenem crianca criancas criancada menino menina > crianca infantil
    noivo noiva noivado casar matrimonio > casamento casar
    braquete ortodontia ortodontista > aparelho ortodontico
    siso extrair arrancar > extracao
    obturacao restauracao
    banho tosa tosar > banho tosa
    unha manicure pedicure
    oculos lente armacao
    pneu estepe borracharia
    treino treinar musculacao malhar academia
    pintar pintura pintor
    obra reforma reformar
    entupido entupida entupiu desentupir entupimento
    contador contabilidade contabil
    seguro apolice sinistro
    site website
    foto fotografia ensaio fotografo
    viagem viajar passagem
    urgente pressa emergencia imediato imediatamente correndo
    manha cedo cedinho matutino
    tarde tardinha vespertino
    noite noitinha noturno
    casa residencia residencial
    empresa comercial empresarial corporativo
    online remoto virtual distancia
    presencial pessoalmente
    pequeno pequena pequenininho mini
    medio media
    grande enorme grandao
    dinheiro especie
    particular privado
    basico iniciante
    retirada retirar buscar
    dentro interno interna
    fora externo externa
    mensal mes
    anual ano
"""

_NOT_NAMES = words("""
    nome sobrenome email telefone celular whatsapp cpf cnpj cep numero contato dados cadastro resposta
    pergunta opcao teste testando anonimo ninguem fulano segredo qualquer importa interessa necessario
    obrigatorio responsavel proprietario proprietaria dono dona socio socia diretor diretora paciente aluno
    aluna morador moradora sindico sindica tutor tutora medico medica dentista professor professora advogado
    advogada engenheiro autonomo mei aposentado aposentada estudante usuario novato comprador financeiro
    comercial compras ti rh setor departamento construtora clinica padaria mercado restaurante escola hotel
    farmacia grupo companhia agencia oficina academia caro barato demora demorado dificil facil chato pessimo
    horrivel lixo droga merda porra caralho bosta idiota burro robo bot fome sono cansado cansada falando
    tentando esperando aguardando aguardo pensando vendo olhando gostei adorei achei chega logo pronto calma
    vamos continuar continua seguir embora errado momento minuto segundo foto arquivo audio mensagem site link
    coisa nada tudo verdade mentira serio sabe conhece quero gosto moro
""")

NAMING = Naming(
    leads=words("""
        dela dele ela ele se chama nome e o a sou eu aqui com sr sra senhor senhora dr dra dona seu meu
        completo coloca anota ai
    """),
    particles=words("de da do das dos e di del van von"),
    endings=words("filho filha neto junior jr sobrinho dias pessoa"),
    surname=words("sobrenome"),
    missing=words("faltou falta faltando esqueci acrescenta adiciona inclui incluir completa"),
    things=words("""
        pet animal bicho bichinho cachorro cao gato empresa loja negocio marca produto projeto evento fantasia
        escola condominio
    """),
    not_names=_NOT_NAMES,
    dictionary="pt",
    common_from=200,
)
