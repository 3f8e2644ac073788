"""Brazilian Portuguese as it is typed. Phrases use the spellings that `spellings` leads to."""

from domain.languages.lexicon import Lexicon, numbered, respelt, words
from domain.languages.pt_br import cues as portuguese_cues
from domain.languages.pt_br import subjects as portuguese_subjects
from domain.languages.pt_br.signals import SIGNALS

_SPELLINGS = """
    voce: vc ce oce tu; voces: vcs ces; que: q ke qe; o que: oq oque; por que: pq; nao: n nn naum nam non;
    sim: s ss si siim yes yep; para: pra p pa; para o: pro; para os: pros; para as: pras; com: c cm;
    esta: ta tah; estou: to tou tow; estao: tao; estava: tava; estamos: tamo tamos; e: eh; de: d; ne: neh;
    tambem: tb tbm tmb tbem; tudo: td tdo tds; hoje: hj; amanha: amn amnh; depois: dps; agora: agr;
    aqui: aki aq; muito: mt mto mts muinto; mesmo: msm memo; quando: qnd qdo qndo; quanto: qnt qto qnto;
    quantos: qts qtos qntos; quero: qro kero qero qr; queria: qria keria; preciso: precizo presiso prciso;
    falar: flr fla; cade: kd; alguem: algm; ninguem: ngm; comigo: cmg; nada: nd; mais: ms; entao: ent entt;
    certo: crt certinho certim;
    obrigado: obg obgd obgda obgdo obrigada brigado brigada brigadao obrigadao obrigadinho grato grata
    agradecido agradecida agradeco gratidao thanks thx;
    valeu: vlw vle; falou: flw; beleza: blz belezinha blza; ok: okay okey oks okk oki okei;
    tchau: xau chau tchauzinho bye; por favor: pf pfv pfvr pff porfavor porfa plis pls please;
    oi: oie oii oiee hi hey hello; ola: olaa; bom dia: bomdia bdia; boa tarde: boatarde; boa noite: boanoite;
    desculpa: desculpe dsclp perdao foi_mal; com certeza: ctz concerteza; de novo: denovo dnv; sei la: sla;
    mensagem: msg; numero: num nro nº; quantidade: qtd qtde; email: e_mail imeil emeil; telefone: tel fone;
    celular: cel; whatsapp: zap whats wpp zapzap whatsap watsap wats; wifi: wi_fi uaifai wify waifai;
    internet: net; apartamento: ape apto ap apt; computador: pc; televisao: tv;
    este: esse neste nesse deste desse; essa: nessa nesta dessa desta; essas: dessas destas estas;
    esses: desses destes estes; aniversario: niver; casamento: casorio; churrasco: churras;
    confraternizacao: confra; faculdade: facul; empresa: firma; isso: isto iso; proximo: proxima prox que_vem;
    urgente: quanto_antes para_ontem urgentemente urgentissimo urgencia;
    sem pressa: quando_der quando_puder com_calma; segunda: segunda_feira seg; terca: terca_feira;
    quarta: quarta_feira; quinta: quinta_feira; sexta: sexta_feira sex; sabado: sab;
    errado: errada errados erradas incorreto incorreta incorretos trocado trocada;
    correto: correta corretos corretas; certo: certa certos certas certinha; opcao: opc alternativa item;
    reais: conto contos pila pilas; minuto: minutinho min; momento: momentinho; instante: instantinho;
    pouco: pouquinho; pera: perai pera_ai
"""

PORTUGUESE = Lexicon(
    locale="pt_BR",
    date_format="short",
    region="BR",
    month_first_in=words(""),
    signals=SIGNALS,
    abbreviations=words("""
        sr sra srs sras srta dr dra drs prof profa eng enga exmo exma sto sta av rod al trav pça ap apt apto
        bl cj ed nº núm tel cel pág art obs ex aprox ref cód depto
    """),
    stemmer="portuguese",
    spellings=respelt(_SPELLINGS),
    mistyped=(
        "atendente",
        "obrigado",
        "cancelar",
        "corrigir",
        "verdade",
        "gostaria",
        "telefone",
        "confirmo",
        "urgente",
        "humano",
        "errado",
    ),
    cues=portuguese_cues.CUES,
    stop=words("""
        a o as os um uma uns umas de da do das dos em na no nas nos numa ao aos para por pelo pela com e ou
        que se eu me mim meu minha meus minhas nosso nossa nossos gente voce voces te seu sua seus suas lhe
        comigo ele ela eles elas dele dela este essa esses essas aquele aquela aquilo aqui ai ali la ca ja
        ainda so apenas somente mais muito muita bem tao meio mesmo mesma tudo todo toda todos todas algum
        alguma algo coisa cerca sou somos sao era eram foi ser sera seria seriam estar esta estou estao
        estamos estava tem tenho temos ter tinha ha vai vou vamos vao ir fica ficou ficar ficam faz fazer
        fazem faco fiz dar podem poderia podia posso consigo consegue conseguem deve devo acho acredito creio
        sobre ate desde entre como quando onde porque pois agora ver saber sei dizer disse falei falar fala
        passar passa passei manda mandar mandei enviar coloca colocar coloquei coloque bota poe anota anote
        usar usa usa use segue digitei escrevi escrito informei prefiro escolho fico aproximadamente torno
        volta media total sem nem r sr sra senhor senhora dr dra
    """),
    general=portuguese_subjects.GENERAL,
    facts=portuguese_subjects.FACTS,
    thesaurus=portuguese_subjects.THESAURUS,
    negators=words("nao sem nem nunca nenhum nenhuma nada negativo jamais"),
    echoes=words("""
        tenho temos tem possuo possui possuimos sou somos e esta estou estamos ja quero queremos queria
        gostaria preciso precisamos precisa fiz fui foi vou vamos aceito autorizo posso uso usamos sempre
        prefiro
    """),
    linkers=words("e sao para seria sera fica por"),
    question_words=words(
        "qual quais que quem onde como quando quanto quantos quantas descreva conte informe diga"
    ),
    type_names={
        "name": words("nome sobrenome"),
        "email": words("email"),
        "phone": words("telefone celular whatsapp numero"),
        "date": words("data dia"),
        "cpf": words("cpf"),
        "cnpj": words("cnpj"),
        "cep": words("cep"),
        "file": words("foto arquivo imagem anexo"),
    },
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
    scales={"dezena": 10, "dezenas": 10, "duzia": 12, "duzias": 12, "mil": 1000, "k": 1000}
    | dict.fromkeys(("milhao", "milhoes", "mi"), 10**6),
    ordinals=numbered(
        """primeiro|primeira segundo|segunda terceiro|terceira quarto|quarta quinto|quinta sexto|sexta
        setimo|setima oitavo|oitava nono|nona decimo|decima""",
        1,
    )
    | {"ultimo": 0, "ultima": 0, "penultimo": -1, "penultima": -1},
    decimal_mark=",",
    articles=words("um uma"),
    only=words("so apenas somente"),
    spans=words("h hora horas minuto minutos dia dias semana semanas mes meses"),
    how_long=words("tempo prazo duracao"),
    how_many=words("quantos quantas"),
    money=words("r reais valor orcamento preco investimento investir renda faturamento verba gastar pagar"),
    dates=(
        r"(?:dia )?DAY(?: o| º)? (?:de |do )?MONTH(?: (?:de )?YEAR)?",
        r"dia DAY do (?P<next_month>mes proximo|proximo mes)",
        r"(?P<next_month>mes proximo|proximo mes) (?:no )?dia DAY",
        r"(?:dia )?DAY (?:do|de) (?P<month>\d\d?)(?: de YEAR)?",
        r"(?:WEEKDAY )?dia DAY",
        r"(?P<after>depois de )?NAMED",
        r"WEEKDAY (?:da |na )?(?P<next_week>semana proximo|proximo semana|outra semana)",
        r"(?P<next_week>semana proximo|proximo semana) (?:na |no )?WEEKDAY",
        r"WEEKDAY (?P<ago>passad[ao])",
        r"(?P<ago>ultim[ao]) WEEKDAY",
        r"(?:proximo )?WEEKDAY(?: proximo)?(?! (?:opcao|via|vez))",
        r"(?P<ago>ha|faz|tem) (?:uns |umas )?COUNT UNIT",
        r"COUNT UNIT (?P<ago>atras)",
        r"(?:daqui|em|dentro de)(?: a| ha)?(?: uns| umas)? COUNT UNIT",
        r"(?P<month_end>fim|final) (?:do|este) mes(?! proximo)",
    ),
    months=numbered(
        """janeiro|jan fevereiro|fev marco|mar abril|abr maio|mai junho|jun julho|jul agosto|ago setembro|set
        outubro|out novembro|nov dezembro|dez""",
        1,
    ),
    weekdays=numbered("segunda terca quarta quinta sexta sabado domingo"),
    named_days=numbered("anteontem ontem hoje amanha", -2),
    days_in={"dia": 1, "dias": 1, "semana": 7, "semanas": 7, "mes": 30, "meses": 30},
    past=words("foi comprou aconteceu ocorreu comecou fez recebeu ultima ultimo desde ocorrido saiu"),
    birth=words("nascimento nasceu"),
    date_leads=words("para na no ate dia proximo daqui essa este"),
    name_leads=words(
        "e o a sou eu aqui com sr sra senhor senhora dr dra dona seu meu completo coloca anota ai"
    ),
    name_particles=words("de da do das dos e di del van von"),
    not_names=portuguese_subjects.NOT_NAMES,
)
