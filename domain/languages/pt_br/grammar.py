"""The small words of Portuguese, and how its words inflect."""

from domain.languages.lexicon import words
from domain.languages.tables import Grammar, Inflection

GRAMMAR = Grammar(
    ands=words("e"),
    ors=words("ou"),
    ofs=words("de"),
    through=words("ao a ate"),
    articles=words("o a os as"),
    prepositions=words("de da do das dos em na no nas nos a ao as para por pelo pela com depois antes apos"),
    locatives=words("no na as"),
    speakers=words("eu nos gente"),
    oneself=words("eu"),
    auxiliaries=words(""),
    possessives=words("meu minha meus minhas"),
    linkers=words("e sao para seria sera fica por"),
    question_words=words("""
        qual quais que quem onde como quando quanto quantos quantas descreva conte informe diga
    """),
    final_question_words=words("quando onde aonde quanto quantos quantas quem qual"),
    how=words("como"),
    only=words("so apenas somente"),
    other=words("outro outra outros outras"),
    both=words("ambos ambas dois duas todos todas tudo"),
    yes=words("sim"),
    acknowledging=words("""
        ok beleza certo tudo bem bom esta perfeito otimo show de bola top joia maravilha massa excelente
        tranquilo suave boa combinado fechado fechou 👍 👌
    """),
    okays=words("ok beleza esta bom bem tranquilo"),
    proposing=words("""
        pode podemos posso quer querem deseja desejam gostaria aceita autoriza concorda confirma vamos prefere
        precisa serve certo ok
    """),
    echoes=words("""
        tenho temos tem possuo possui possuimos sou somos e esta estou estamos ja quero queremos queria
        gostaria preciso precisamos precisa fiz fui foi vou vamos aceito autorizo posso uso usamos sempre
        prefiro
    """),
    verbs=(
        words("tenho temos tem ha possuo possui possuimos possuem uso usa usamos usam"),
        words("sou somos e sao"),
        words("esta estou estamos estao"),
        words("ja fiz fez fui foi"),
        words("quero quer queremos querem queria gostaria deseja preciso precisa precisamos prefiro prefere"),
        words("vou vai vamos vao confirma"),
    ),
    having=words("tenho temos possuo possuimos uso usamos"),
    negators=words("nao sem nem nunca nenhum nenhuma nada negativo jamais"),
    plain_no=words("nao"),
    without=words("sem"),
    excepting=words("menos exceto tirando salvo impossivel"),
    replacing=words("vez inves lugar"),
    conditions=words("se caso senao dependendo supondo"),
    bounding=words("""
        mais acima abaixo depois antes apos partir minimo quase entre daqui metade dobro vespera
    """),
    blurring=words("poucos poucas pouco tantos tantas mais menos vezes"),
    comparing=words("de que"),
    each=words("por cada"),
    elsewhere=words("""
        era tinha tinhamos ja antigo antiga antigamente anterior vizinho vizinha concorrente concorrencia
        anuncio propaganda
    """),
    later=words("depois antes ainda"),
    predicates=words("tem faz fazem vem inclui custa cobra aceita demora leva serve funciona existe pega"),
    answering=words("""
        saio saimos veio vindo chegamos chegaremos chegando vao iremos gastar investir guardados instalar
        colocar tanto pelas consegue atende moro moramos pago pagar pagaria pagando levo levar escolher
        escolhi opto optar preferia preferimos prefere preferencia gosto penso pensei pensando pensamos
        imagino estimo calculo chuto diria pretendo pretendemos planejo conseguimos podemos possuo possuimos
        teremos terei serao seremos somamos seja sendo dao deu ganho recebo gasto gastamos tiro marcar marca
        marque agendar agenda agende reservar reserva deixar contratar assinar comprar pedir pegar testar
        experimentar melhor ideal bom boa possivel provavelmente certamente exatamente exatos exatas talvez
        perto proximo base faixa inicialmente comecar logo atualmente normalmente geralmente sempre disponivel
        livre numero valor liquido bruto faria ficaria daria chego chegar ir retiro passo aqui sim
    """),
    sorts=words("""
        vez opcao tipo modelo plano periodo parte turno horario hora dia data lado fim final inicio comeco
        tamanho
    """),
    calling=words("liga ligar ligue liguem ligacao telefonar chama chamar contato retorno retornar"),
    this_chat=words("atendimento conversa solicitacao"),
    pointing=words("opcao numero ª º"),
    shifts=words("proximo passado passada"),
)

INFLECTION = Inflection(
    # The last makes "computadores" meet "computador".
    plurals=(
        (r"(?<=...)[oa]es$", "ao"),
        (r"(?<=...)([ea])is$", r"\1l"),
        (r"(?<=...)ns$", "m"),
        (r"(?<=...)s$", ""),
        (r"(?<=...)e$", ""),
    ),
    # The stemmer knows "ção" only with its accents, and knows no diminutives.
    before_stemming=(
        ("c(ao|oes)$", "ção"),
        (r"(?<=\w{3})quinh[oa]s?$", "co"),
        (r"(?<=\w{3})z?inh[oa]s?$", "o"),
    ),
    by_ear=(
        ("ch|sh", "x"),
        ("ph", "f"),
        ("[sx]?c(?=[ei])|c(?=ao|oes)|z", "s"),
        ("qu(?=[ei])|k", "c"),
        ("g(?=[ei])", "j"),
        ("y", "i"),
        ("^h", ""),
        ("m(?![aeiou])", "n"),
        (r"(.)\1", r"\1"),
    ),
)
