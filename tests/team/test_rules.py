"""The team's rules, with no server."""

from datetime import UTC, datetime, timedelta

import pytest

from domain.conversation.jobs import Notify
from domain.dialogue.progress import Progress
from domain.messages import Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session
from domain.states import SessionState
from domain.team.assignment import Availability, Workload, is_to_move, member_for
from domain.team.customer import personalised
from domain.team.notifications import audience
from domain.team.operators import Account
from domain.team.outline import outline_of
from domain.team.search import new_terms, term_for

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
SHOP = {
    "id": "loja",
    "collect": [{"id": "nome", "ask": "?", "type": "name"}, {"id": "pedido", "ask": "?"}],
    "topics": [{"id": "t", "questions": [{"id": "cobranca", "ask": "?", "type": "email"}]}],
    "teams": {"listed": {"members": ["ana"], "notify": ["list@x"]}, "plain": {"members": ["ana", "gone"]}},
}
ACCOUNTS = [
    Account(name=name, email=f"{name}@x", contexts=contexts, token_hash=token, epoch="")
    for name, contexts, token in [
        ("ana", None, "t"),
        ("bia", ["loja"], "t"),
        ("out", ["x"], "t"),
        ("gone", None, None),
    ]
]


def session(name=None, fields=None, **facts):
    place, progress = ConversationId(context="loja", contact="c"), Progress(topic="t", fields=fields or {})
    given = {"sender": Sender(name=name), "progress": progress, "created_at": NOW, "updated_at": NOW}
    return Session(id="s", conversation=place, **given | facts)


@pytest.mark.parametrize(
    ("handoff", "facts", "job", "mailed"),
    [
        ({}, {}, {}, "ana bia"),
        ({"notify": ["all@x"]}, {}, {}, "all"),
        ({"notify": ["all@x"]}, {"team": "listed"}, {}, "list"),
        ({}, {"team": "plain"}, {}, "ana"),
        ({}, {"team": "listed", "previous_owner": "bia"}, {}, "list"),
        ({}, {"team": "listed", "previous_owner": "ana"}, {}, "ana"),
        ({"escalate": ["boss@x"]}, {"team": "listed"}, {"count": 4}, "list boss"),
        ({}, {"owner": "bia"}, {"about": "failed"}, "bia"),
        ({}, {"owner": "phone", "team": "listed"}, {"about": "unanswered"}, "list"),
        ({}, {"owner": "ana"}, {"about": "taken", "operator": "gone"}, ""),
    ],
)
def test_who_is_mailed(handoff, facts, job, mailed):
    playbook = Playbook.model_validate(SHOP | {"handoff": handoff})
    notify = Notify(at=NOW, session_id="s", **{"about": "handoff"} | job)
    assert audience(playbook, session(**facts), notify, ACCOUNTS) == [f"{each}@x" for each in mailed.split()]


@pytest.mark.parametrize(
    ("customer", "text", "shown"),
    [
        (
            {"fields": {"nome": "Ana Lima"}, "name": "Aninha"},
            "Olá, {nome}! Sou {atendente}.",
            "Olá, Ana! Sou Bia.",
        ),
        ({"name": "Zé {atendente}"}, "{nome}, veja {isto}", "Zé, veja {isto}"),
        ({}, "Olá, {nome}! Pedido {pedido}.", "Olá! Pedido."),
        ({"fields": {"pedido": "{nome}"}}, "{nome}, é o {pedido}?", "é o {nome}?"),
    ],
)
def test_a_canned_reply_is_made_out_to_the_customer(customer, text, shown):
    assert personalised(text, Playbook.model_validate(SHOP), session(**customer), "bia") == shown


def test_among_equals_the_one_longest_without_a_new_session_is_next():
    def workload(name, *minutes_ago, capacity=5):
        owned = [session(owned_since=NOW - timedelta(minutes=each)) for each in minutes_ago]
        return Workload(Availability(name, True, capacity), owned)

    everyone = [workload("a", 1), workload("b", 9), workload("c", 30, 40), workload("d", 60, capacity=1)]
    assert member_for(session(), "abcd", everyone).name == "b"
    assert member_for(session(owner="b", passed_over=["a"]), "abcd", everyone).name == "c"
    assert member_for(session(), "d", everyone) is None


def test_a_talk_under_way_moves_only_after_a_reminder_and_one_taken_by_hand_never():
    owed = {"state": SessionState.HUMAN, "unanswered_since": NOW, "assigned": True, "reminders": 1}
    variants = [{}, {"first_reply_at": NOW}, {"first_reply_at": NOW, "reminders": 2}, {"assigned": False}]
    assert [is_to_move(session(**owed | each)) for each in variants] == [True, False, True, False]


def test_no_name_crowds_out_the_terms_that_erasure_goes_by():
    crowded = session("a1 b2 c3 d4 e5 f6 g7", {"nome": "h1 i2 j3 k4 l5", "cobranca": "Ana@x.com"})
    terms = new_terms(Playbook.model_validate(SHOP), crowded)
    assert terms == [term_for("ana@x.com"), "~a1 b2 c3 d4 f6 g7", "~h1 i2 j3 k4 l5"]


def test_an_outline_loads_and_keeps_no_secret_and_no_open_door():
    lookup = [
        {"id": "livres", "system": "api", "get": "/x"},
        {"id": "h", "ask": "{livres}", "type": "choice", "options_from": "livres"},
    ]
    more = {
        "access": "public",
        "systems": {"api": {"url": "http://127.0.0.1/secret"}},
        "hours": {"mon": "09:00-10:00"},
    }
    outline = outline_of(
        Playbook.model_validate(SHOP | more | {"topics": [{"id": "t", "questions": lookup}]})
    )
    former = Playbook.model_validate(outline)
    assert (former.is_private, "secret" in str(outline)) == (True, False)
    assert (former.hours, [field.id for field in former.fields_of("t")]) == (
        {"mon": ("09:00-10:00",)},
        ["h", "nome", "pedido"],
    )
