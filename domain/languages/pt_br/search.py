"""What searching needs to know of Portuguese."""

from domain.knowledge.words import SearchWords

SEARCH = SearchWords(
    stop_words="STOPWORDS_PORTUGUESE",
    chatter="""
        oi ola opa bom boa tarde noite favor pf pfv obrigado obrigada vc vcs ce q pq pra pro tb tbm ta to
        gostaria queria quero saber preciso precisa duvida pergunta dizer diz diga fala falar explica
        explicar informar pode podem posso poderia consigo consegue conseguem possivel quais quanto quanta
        quantos quantas onde cade porque sobre algum alguma ai aqui la entao agora antes ainda gente faz
        fazem fazer faco funciona ter dao dar vai vou sabe existe fica ficam coisa ne sim ah alias so
        acontece devo disso nisso vao peco pego mando vejo acho encontro
    """,
    light_verbs="""cai caem sai saem recebo recebe ganho ganha uso usam peco solicito entrego entregar
        gasto gastar pago paga pagam leva levam dura acesso acessar configuro configurar direito""",
    greeting="bom dia",
    how_much=r"(?<=\bquanto )(?:que |e que )?(?:fica|ficam|ficaria|sai|saem|sairia|seria|esta|e|da)\b",
    price="preco",
    before_places="em",
    asking="""como que qual quais quando onde quanto quanta quantos quantas quem posso quero gostaria tenho
        existe voce voces meu minha minhas meus""",
    asking_figures="quanto quanta quantos quantas quando valor preco prazo limite horario dia telefone ramal",
    synonyms="""preco valor custo custa custam cobram, horario horas expediente abre abrem aberto,
        prazo demora, endereco localizacao""",
    related="""dividir parcelar parcela, gratis gratuito cobrado, salario pagamento remuneracao,
        holerite contracheque, presente brinde, permitido proibido, endereco rua avenida""",
    endings="""c(ao|oes):ção (ao|oes):ão ave(l|is):ável ive(l|is):ível encias?:ência (?<=...)ais:al ens:em
        (?<=...)eis:el (?<=...)ois:ol (?<=...)amentos?:ar""",
)
