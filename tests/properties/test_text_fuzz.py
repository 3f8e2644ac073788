"""Addresses, codes, sentences, parts and cursors, on any text."""

import base64
import json

from hypothesis import given
from hypothesis import strategies as st

from activities.adapters.table.rules import Span
from domain.access.pairing import HIDDEN, find_address, mask, take_codes
from domain.addresses import canonical_email, canonical_phone, whatsapp_phone
from domain.errors import Invalid
from domain.llm.sentences import sentences, tokens
from domain.whatsapp.parts import TEXT_LIMIT, split, width
from tests.properties.quick import tries


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=12).map("".join)


def shaped(pattern):
    return st.from_regex(pattern, fullmatch=True)


emails = shaped(r"[a-zA-Z][a-zA-Z0-9]{0,6}([._+-][a-z0-9]{1,6})?@[a-zA-Z]{1,8}\.(com|com\.br)")
countries = st.sampled_from(["", "(11) ", "55", "+55", "+52", "521", "+54", "549", "+1", "+351"])
phones = st.builds("{}{}".format, countries, st.text("0123456789", min_size=8, max_size=11))
prose = made_of(
    "Sr", "Silva", "fim", "A", "1", "e.g", ".", ". ", "! ", "?", "…", '"', " ", "\n", "\n\n", "\r\n"
)


@tries(100)
@given(phones | made_of("+", "55", "11", "9", "8888", "(", ")", "-", " ", "٣"))
def test_a_phone_has_one_spelling_which_is_its_own(text):
    if phone := canonical_phone(text):
        assert canonical_phone(phone) == whatsapp_phone(phone) == phone
    if phone := whatsapp_phone(text):
        assert whatsapp_phone(phone) == phone
        assert phone.isascii()


@tries(100)
@given(
    emails
    | st.tuples(made_of("a", "É", "ß", "İ", "."), made_of("b", "ẞ", "xn--", ".", "ç")).map(
        "{0[0]}@{0[1]}.com".format
    )
)
def test_an_email_has_one_spelling_which_is_its_own(text):
    for email in filter(None, (canonical_email(text), find_address(text))):
        assert canonical_email(email) == email
        assert "*" in mask(email)


@tries(50)
@given(emails, st.sampled_from(["{}", "Meu e-mail é {}.", "<{}>", "_{}_", "*{}*", "e-mail:{}, ok?", "'{}'"]))
def test_an_address_is_found_in_a_sentence_and_never_taken_for_a_code(email, sentence):
    text = sentence.format(email)
    assert find_address(text) == email.lower()
    assert take_codes(text) == (text, [])


@tries(50)
@given(
    shaped(r"\d{6}"),
    st.sampled_from(["", " ", "-", " - ", ".", "\u2011", "\u00a0"]),
    shaped(r"([^\d@]{0,10}[ :\n])?"),
    shaped(r"([ !\n][^\d@]{0,10})?"),
)
def test_a_code_is_taken_out_however_it_is_typed(digits, gap, before, after):
    hidden = take_codes(f"{before}{digits[:3]}{gap}{digits[3:]}{after}")
    assert hidden == (f"{before}{HIDDEN}{after}", [f"{int(digits):06}"])


@tries(100)
@given(made_of("048", "213", "1", "٣", " ", "-", ".", ",", "@", "a.com", "código"))
def test_hiding_codes_leaves_none_and_spares_those_not_wanted(text):
    hidden, codes = take_codes(text)
    assert all(len(code) == 6 and code.isascii() for code in codes)
    assert hidden.count(HIDDEN) >= len(codes)
    assert (hidden == text) == (not codes)
    assert take_codes(text, lambda code: False) == (text, [])


@tries(150)
@given(prose)
def test_sentences_and_tokens_join_up_and_a_finished_sentence_never_changes(text):
    whole = sentences(text)
    assert "".join(whole) == "".join(tokens(text)) == text
    assert all(whole)
    for end in range(len(text)):
        finished = sentences(text[:end])[:-1]
        assert whole[: len(finished)] == finished


@tries(20)
@given(st.lists(st.tuples(made_of("a", " ", "😀", ". ", "\n"), st.integers(1, 1500)), max_size=4))
def test_a_long_message_is_split_within_the_limit_and_loses_only_spaces(runs):
    text = "".join(piece * times for piece, times in runs)
    pieces = split(text)
    assert all(0 < width(piece) <= TEXT_LIMIT for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


keys = st.text(min_size=1)
forged = st.lists(st.sampled_from(["P", "MSG#1", "Z", "", "\ud83d", "x" * 3000, 1, None]) | keys, max_size=4)


@tries(100)
@given(st.text() | forged.map(lambda it: base64.urlsafe_b64encode(json.dumps(it).encode()).decode()))
def test_any_cursor_is_refused_or_stays_inside_its_list(cursor):
    try:
        after = Span.of("P", None, "MSG#", None, cursor).after
    except Invalid:
        return
    assert after is None or (after[1] == "P" and after[2].startswith("MSG#"))


@tries(25)
@given(keys, keys)
def test_a_cursor_leads_back_to_its_place(partition, sort):
    page = Span.of(partition, None, "", None, None).page(
        [{"PK": partition, "SK": sort}] * 2, 1, cut_short=False
    )
    assert Span.of(partition, None, "", None, page.next).after == (sort, partition, sort)
