"""A value written in any supported way reads back as itself, and never as something else."""

from datetime import date, timedelta
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from domain.dialogue.progress import Progress
from domain.languages import fold
from domain.playbook.model import Playbook
from domain.states import SessionState
from tests.dialogue.spelling import ordinal, spelt
from tests.dialogue.talk import NOW, Talk, field, topic
from tests.properties.quick import tries

languages = st.sampled_from(["pt-BR", "en"])
LOCALES = {"pt-BR": "pt_BR", "en": "en"}


def stored(language, text, **keys):
    """What a form stores when its first question is answered with the text."""
    asked = topic("a", "A", [], field("it", "It", "?", **keys), field("next", "Next", "?", "file"))
    talk = Talk(Playbook.model_validate({"id": "a", "language": language, "topics": [asked]}))
    talk.state = SessionState.QUALIFYING
    talk.progress = Progress(topic="a", asking="it", choices=keys.get("options", []), greeted=True)
    return talk.say(text).progress.fields.get("it")


TRICKY = """
1|2|3|10|1 Giga|300 Mega|2 quartos|3 quartos|09:00|14h|2 pm|15/01|Sim|Não|Não sei|Cancelar|Sair|STOP
|Voltar|Atendente|Segunda|Primeira vez|Até 10|Mais de 10|As duas|P|A|Outro|Bom dia|🍕|C++|C#|Yes|No|Skip|?"""
labels = st.sampled_from(TRICKY.replace("\n", "").split("|")) | st.text(
    st.characters(categories=["L", "N", "P", "S"], include_characters=" "), min_size=1, max_size=12
).map(str.strip).filter(bool)


@tries(60)
@given(languages, st.lists(labels, min_size=2, max_size=12, unique_by=str.casefold))
def test_any_option_of_any_list_is_picked_by_its_label_and_by_its_number(language, options):
    for number, option in enumerate(options, 1):
        assert stored(language, option, type="choice", options=options) == option
        # A button sends its label, so a label that is itself a number comes first.
        meant = str(number) if str(number) in options else option
        assert stored(language, str(number), type="choice", options=options) == meant


def ways_to_write(day, language):
    locale, year = LOCALES[language], spelt(day.year, language)
    month = format_date(day, "MMMM", locale)
    yield day.isoformat()
    yield from (format_date(day, style, locale) for style in ("medium", "long", "full"))
    if language == "en":
        yield from (f"{day.month}/{day.day}/{day.year}", f"{day.day} {month} {day.year}")
        yield from (f"{month} {ordinal(day.day)}, {day.year}", f"the {ordinal(day.day)} of {month} {year}")
    else:
        yield from (f"{day:%d/%m/%Y}", f"{day.day}-{day.month}-{day.year}", f"{day:%d%m%Y}")
        yield from (
            f"dia {day.day} de {month}, {day.year}",
            f"{spelt(day.day, language)} de {month} de {year}",
        )


@tries(60)
@given(languages, st.dates(date(1920, 1, 1), date(2099, 12, 31)), st.booleans())
def test_a_date_reads_back_as_itself(language, day, plainly):
    for text in ways_to_write(day, language):
        assert stored(language, fold(text) if plainly else text, type="date") == day.isoformat(), text


@tries(60)
@given(
    languages,
    st.integers(1, 300).map(lambda days: NOW.date() + timedelta(days)),
    st.sampled_from(
        ["menos {}", "{} não", "depois de {}", "{} ou 3", "except {}", "not {}", "after {}", "{} 7"]
    ),
)
def test_a_date_with_a_word_that_changes_it_is_never_stored(language, day, sentence):
    text = format_date(day, "MMMM d" if language == "en" else "d 'de' MMMM", LOCALES[language])
    assert stored(language, text, type="date") == day.isoformat()
    assert stored(language, sentence.format(text), type="date") is None


amounts = st.integers(0, 12).flatmap(lambda digits: st.integers(0, 10**digits))


@tries(150)
@given(languages, amounts, st.integers(0, 99), st.booleans())
def test_an_amount_reads_back_as_itself(language, whole, cents, plainly):
    locale, words = LOCALES[language], spelt(whole, language)
    for text in (str(whole), format_decimal(whole, locale=locale), words):
        assert stored(language, fold(text) if plainly else text, type="integer") == whole, text
    amount = Decimal(whole) + Decimal(cents) / 100
    digits, fraction = format_decimal(amount, "#,##0.00", locale), spelt(cents, language)
    said = (
        f"{words} dollars and {fraction} cents"
        if language == "en"
        else f"{words} reais e {fraction} centavos"
    )
    for text in (digits, f"$ {digits}", *([said] if cents else [])):
        assert stored(language, text, type="number") == float(amount), text


@tries(60)
@given(languages, st.integers(0, 23), st.integers(0, 59))
def test_a_time_reads_back_as_itself(language, hour, minute):
    half_day = f"{hour % 12 or 12}:{minute:02} {'pm' if hour > 11 else 'am'}"
    for text in (f"{hour:02}:{minute:02}", half_day if language == "en" else f"às {hour:02}h{minute:02}"):
        assert stored(language, text, type="time") == f"{hour:02}:{minute:02}", text
