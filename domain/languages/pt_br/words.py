"""Brazilian Portuguese as it is typed. Phrases use the spellings that `spellings` leads to."""

from domain.languages.lexicon import Lexicon, respelt, words
from domain.languages.pt_br import cues, grammar, numerals, signals, subjects, times

_SPELLINGS = """
    para: era_para; dra: doutora; dr: doutor; m: m_2; mas sao: mais_sao; mas e: mais_e; mas era: mais_era;
    mas eu: mais_eu; mas quero: mais_quero; voce: vc ce oce tu; voces: vcs ces; que: q ke qe; o que: oq oque;
    por que: pq; nao: n nn naum nam non; sim: s ss si siim yes yep; para: pra p pa; para o: pro;
    para os: pros; para as: pras; com: c; esta: ta tah; estou: to tou tow; estao: tao; estava: tava;
    estamos: tamo tamos; e: eh; de: d; ne: neh; tambem: tb tbm tmb tbem; tudo: td tdo tds; hoje: hj;
    amanha: amn amnh; depois: dps; agora: agr; aqui: aki aq; muito: mt mto mts muinto; mesmo: msm memo;
    quando: qnd qdo qndo; quanto: qnt qto qnto; quantos: qts qtos qntos; quero: qro kero qero qr;
    queria: qria keria; preciso: precizo presiso prciso; falar: flr fla; cade: kd; alguem: algm; ninguem: ngm;
    comigo: cmg; nada: nd; mais: ms; entao: ent entt; certo: crt certinho certim;
    obrigado: obg obgd obgda obgdo obrigada brigado brigada brigadao obrigadao obrigadinho grato grata
    agradecido agradecida agradeco gratidao thanks thx; valeu: vlw vle; falou: flw;
    beleza: blz belezinha blza; ok: okay okey oks okk oki okei; tchau: xau chau tchauzinho bye;
    por favor: pf pfv pfvr pff porfavor porfa plis pls please; oi: oie oii oiee hi hey hello; ola: olaa;
    bom dia: bomdia bdia; boa tarde: boatarde; boa noite: boanoite; desculpa: desculpe dsclp perdao foi_mal;
    com certeza: ctz concerteza; de novo: denovo dnv; sei la: sla; mensagem: msg; numero: num nro nº;
    quantidade: qtd qtde; email: e_mail imeil emeil; telefone: tel fone; celular: cel;
    whatsapp: zap whats wpp zapzap whatsap watsap wats; wifi: wi_fi uaifai wify waifai; internet: net;
    apartamento: ape apto ap apt; computador: pc; televisao: tv; este: esse neste nesse deste desse;
    essa: nessa nesta dessa desta; essas: dessas destas estas; esses: desses destes estes; aniversario: niver;
    casamento: casorio; churrasco: churras; confraternizacao: confra; faculdade: facul; empresa: firma;
    isso: isto iso; proximo: proxima prox que_vem; minimo: pelo_menos ao_menos;
    urgente: quanto_antes para_ontem urgentemente urgentissimo urgencia para_ja rapido_possivel
    breve_possivel cedo_possivel rapido_que_der rapido_que_puder rapido_que_puderem assim_que_possivel
    de_imediato; sem pressa: quando_der quando_puder quando_puderem com_calma pode_esperar; hora: hr hrs hs;
    segunda: segunda_feira seg; terca: terca_feira; quarta: quarta_feira; quinta: quinta_feira;
    sexta: sexta_feira sex; sabado: sab;
    errado: errada errados erradas incorreto incorreta incorretos trocado trocada;
    correto: correta corretos corretas; certo: certa certos certas certinha; opcao: opc alternativa item;
    reais: conto contos pila pilas; minuto: minutinho min; momento: momentinho; instante: instantinho;
    pouco: pouquinho; pera: perai pera_ai
"""

PORTUGUESE = Lexicon(
    locale="pt_BR",
    region="BR",
    stemmer="portuguese",
    spellings=respelt(_SPELLINGS),
    abbreviations=words("""
        sr sra srs sras srta dr dra drs prof profa eng enga exmo exma sto sta av rod al trav pça ap apt apto
        bl cj ed nº núm tel cel pág art obs ex aprox ref cód depto
    """),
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
    cues=cues.CUES,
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
    general=subjects.GENERAL,
    facts=subjects.FACTS,
    thesaurus=subjects.THESAURUS,
    type_names={
        "name": words("nome sobrenome"),
        "email": words("email"),
        "phone": words("telefone celular whatsapp numero"),
        "date": words("data dia"),
        "time": words("hora horario"),
        "cpf": words("cpf"),
        "cnpj": words("cnpj"),
        "cep": words("cep"),
        "file": words("foto arquivo imagem anexo"),
    },
    spoken_marks={"arroba": "@", "ponto": "."},
    grammar=grammar.GRAMMAR,
    numerals=numerals.NUMERALS,
    times=times.TIMES,
    naming=subjects.NAMING,
    inflection=grammar.INFLECTION,
    signals=signals.SIGNALS,
)
