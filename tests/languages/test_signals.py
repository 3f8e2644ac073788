import pytest

from domain.dialogue.signals import is_bare_thanks, rating_in
from domain.languages.signals import is_away_message, is_opt_in, is_opt_out


def lines(text):
    return [line.strip() for line in text.replace("\n", "|").split("|") if line.strip()]


@pytest.mark.parametrize(
    "text",
    lines("""
        STOP | Sair. | *PARAR* | descadastrar | quero me descadastrar | Parar promoções | Stop promotions
        me tira dessa lista | por favor, removam meu número da lista de transmissão | quero sair da lista
        não quero mais receber mensagens | nao quero receber mais nada de vcs | não quero mais receber
        pare de me mandar mensagem!! | parem de enviar essas msgs por favor | não me mande mais nada
        Não conheço vocês. Não me procurem mais | chega de propaganda | apaga meu número | para de me encher
        unsubscribe | please stop texting me | take me off your list | don't message me again | opt out
        I don't want to receive these messages anymore | wrong number, remove me from this list
        me descadastra dessa lista | favor não enviar mais | não quero mais que vocês me enviem mensagens
        n quero mais receber | gostaria de não receber mais mensagens | tira meu número daí | me deixa em paz
        quero cancelar o recebimento dessas mensagens | stop texting me or I will report you
    """),
)
def test_an_opt_out_is_recognised(text):
    assert is_opt_out(text)
    assert not is_opt_in(text)


@pytest.mark.parametrize(
    "text",
    lines("""
        vou sair às 18h | o motor não quer parar | meu celular para de enviar mensagens | não quero mais
        me tira uma dúvida | me tira da lista de espera | não quero receber em casa | quero sair do plano
        não estou recebendo as mensagens | cancelar | cancelar inscrição | não quero parar
        stop by tomorrow | não quero receber | next to the bus stop | it won't stop leaking | cancel
        remove me from the waiting list | don't send the technician | não quero mais nada
    """),
)
def test_the_same_words_in_another_sense_are_no_opt_out(text):
    assert not is_opt_out(text)


@pytest.mark.parametrize(
    "text", lines("START | quero voltar a receber | quero receber as mensagens | opt in")
)
def test_an_opt_in_is_recognised(text):
    assert is_opt_in(text)
    assert not is_opt_out(text)


@pytest.mark.parametrize(
    "text",
    lines("""
        Agradecemos sua mensagem. Não estamos disponíveis no momento, mas responderemos em breve.
        Estamos fora do horário. Retornaremos assim que possível.
        Padaria Sol agradece seu contato. Como podemos ajudar?
        Olá! Seja bem-vindo à Ótica Luz. Nosso horário de atendimento é de 8h às 18h.
        [Mensagem automática] Estou de férias até o dia 20.
        No momento estou ausente. Deixe sua mensagem.
        Thanks for your message. We're unavailable right now, but will respond as soon as possible.
        Thank you for contacting Acme! Please let us know how we can help you.
        I am out of the office until Monday and will reply when I return.
        Olá, estou ausente no momento, retorno em breve. | No momento estamos fechados. Abrimos às 9h.
        Recebemos sua mensagem e em breve um atendente falará com você. | Este número não recebe mensagens.
        Estou de férias até 15/01. Para urgências, ligue 3333-4444. | Sorry, we're closed. Our hours are 9-5.
        Estou dirigindo. Respondo assim que possível. | Sua mensagem foi recebida. Protocolo 12345.
    """),
)
def test_an_away_message_is_recognised(text):
    assert is_away_message(text)


@pytest.mark.parametrize(
    "text",
    lines("""
        não estou disponível amanhã | obrigado pelo contato | isso aqui por acaso é uma mensagem automática?
        qual é o horário de atendimento de vocês? | o site está indisponível desde ontem
        preciso do técnico assim que possível | estamos fechados na segunda, pode ser terça
        quero configurar uma resposta automática no meu e-mail | I need help setting up my out of office
        I'm away next week, can we do the 20th? | I'll get back to you | we are closed on Mondays
        não estou disponível de manhã, mas quero o técnico assim que possível
        estou de férias, qualquer dia serve | estou dirigindo, já mando a foto | aguarde, já te respondo
    """),
)
def test_a_person_who_uses_such_words_is_no_machine(text):
    assert not is_away_message(text)


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        *[
            (text, 5)
            for text in lines("5 | cinco | 5 estrelas | ⭐⭐⭐⭐⭐ | 5, ótimo atendimento | five stars")
        ],
        *[(text, 4) for text in lines("nota 4 | Nota 4, obrigado! | 4/5 | dou um 4 | 4️⃣ | I'd give it a 4")],
        *[(text, 1) for text in lines("1 - péssimo | um | 1, demorou 2 horas")],
        *[
            (text, None)
            for text in lines("10 | 0 | 4,5 | 4 ou 5 | um momento | 2 via do boleto | dia 5 | oi")
        ],
        *[(text, None) for text in lines("quero 2 | 5, e preciso de outra visita | às 3 | 3?")],
    ],
)
def test_a_rating_is_one_mark_and_asks_for_nothing(text, mark):
    assert rating_in(text) == mark


def test_a_bare_thank_you_is_recognised():
    assert all(map(is_bare_thanks, ["Obrigada!!", "ok, vlw 🙏", "thanks a lot"]))
    assert not any(map(is_bare_thanks, ["obrigado, e o boleto?", "oi"]))
