"""Numbers in Portuguese, and what they count."""

from domain.languages.lexicon import numbered, words
from domain.languages.tables import Measure, Numerals

NUMERALS = Numerals(
    numbers=numbered("""
        zero|nenhum|nenhuma um|uma dois|duas tres quatro cinco seis sete oito nove dez onze doze treze
        quatorze|catorze quinze dezesseis|dezeseis dezessete|dezesete dezoito dezenove
    """)
    | numbered("vinte trinta quarenta cinquenta|cincoenta sessenta setenta oitenta noventa", 20, 10)
    | numbered(
        """cem|cento duzentos|duzentas trezentos|trezentas quatrocentos|quatrocentas quinhentos|quinhentas
        seiscentos|seiscentas setecentos|setecentas oitocentos|oitocentas novecentos|novecentas""",
        100,
        100,
    ),
    scales={"dezena": 10, "dezenas": 10, "duzia": 12, "duzias": 12, "centena": 100, "centenas": 100}
    | dict.fromkeys(("mil", "k"), 10**3)
    | dict.fromkeys(("milhao", "milhoes", "mi"), 10**6)
    | dict.fromkeys(("bilhao", "bilhoes", "bi"), 10**9)
    | dict.fromkeys(("trilhao", "trilhoes"), 10**12),
    suffixes=words("k mi bi dezenas duzias centenas milhoes bilhoes trilhoes"),
    ordinals=numbered(
        """primeiro|primeira segundo|segunda terceiro|terceira quarto|quarta quinto|quinta sexto|sexta
        setimo|setima oitavo|oitava nono|nona decimo|decima""",
        1,
    )
    | {"ultimo": 0, "ultima": 0, "penultimo": -1, "penultima": -1},
    decimal_mark=",",
    point=words("virgula"),
    half=words("meio meia"),
    joints=words("e"),
    cents=words("centavo centavos"),
    minus=words("menos"),
    ones=words("um uma"),
    how_many=words("quantos quantas"),
    counts=words("numero quantidade total"),
    money=Measure(
        asked_by=words("""
            r reais valor orcamento preco investimento investir renda faturamento verba gastar gasta gasto
            pagar paga salario conta entrada divida emprestimo aluguel custo
        """),
        units=words("r reais real"),
    ),
    paying=words("pago pagar pagando ganho recebo gasto gastamos gastar investir"),
    measures=(
        Measure(asked_by=words("andar"), units=words("º ª andar")),
        Measure(asked_by=words("idade"), units=words("ano anos aninho aninhos")),
        Measure(asked_by=words("area metragem m metros"), units=words("m metro metros mts quadrados")),
        Measure(asked_by=words("peso pesa kg quilos"), units=words("kg quilo quilos kilo kilos")),
        Measure(asked_by=words("altura largura comprimento"), units=words("m metro metros")),
        Measure(asked_by=words("quilometragem distancia km"), units=words("km quilometros rodados")),
        Measure(asked_by=words("consumo"), units=words("kwh kw")),
        Measure(asked_by=words("parcelas vezes prestacoes"), units=words("x vezes parcelas")),
        Measure(asked_by=words("noites diarias"), units=words("noite noites diaria diarias")),
    ),
    units=words("""
        r reais real centavos dolares euros x vezes parcelas h hora horas minuto minutos segundos dia dias
        semana semanas mes meses ano anos m cm mm metro metros km kg g quilo quilos gramas l ml litros mega
        megas giga gigas mb gb v volts w kw kwh btu btus graus polegadas porcento º ª andar
    """),
    pieces=words("unidade unidades un und item itens peca pecas"),
    kinds=(
        (
            words("pessoa convidado hospede participante passageiro morador usuario vida lugar"),
            words("""
                adulto adulta crianca bebe homem mulher menino menina idoso adolescente aluno funcionario
                colaborador amigo filho filha dependente
            """),
        ),
        (words("pet animal bicho"), words("cachorro cao gato gata cadela filhote")),
        (words("dia aula sessao"), words("vez vezes x")),
        (words("veiculo"), words("carro moto caminhao van")),
        (words("quarto dormitorio"), words("suite")),
        (words("computador maquina estacao"), words("notebook desktop")),
    ),
    qualifiers=words("""
        interno interna externo externa dentro fora grande pequeno pequena medio media novo nova usado usada
        velho velha simples duplo dupla fixo fixa movel branco branca preto preta azul verde vermelho vermelha
        masculino masculina feminino feminina macho femea infantil inteira meia frontal traseiro traseira
        dianteiro dianteira cima baixo embaixo normal comum especial doce salgado salgada
    """),
    usual_period=words("mes mensal mensais"),
    plus=words("mais"),
    adding=words("""
        mais acrescenta acrescentar acrescente adiciona adicionar adicione soma somar inclui incluir inclua
        aumenta aumentar aumente extra extras
    """),
    removing=words("""
        menos tira tirar tire retira retirar remove remover diminui diminuir reduz reduzir corta
    """),
    to=words("para"),
    up_to=words("ate menos abaixo"),
    upwards=words("mais acima partir"),
    inclusive=words("ate ou partir"),
)
