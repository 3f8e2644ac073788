from datetime import UTC, datetime, timedelta

import pytest

from activities.adapters.crm import Crm
from activities.config import Config
from domain.conversation.change import Change
from domain.crm.events import LONGEST_WAIT, answered_ids, publications, queued_events
from domain.errors import Invalid
from domain.messages import Author, Channel, Sender
from domain.session import ConversationId, Session

NOW = datetime(2027, 1, 4, tzinfo=UTC)
CONVERSATION = ConversationId(context="loja", contact="c")
SECRET = "whsec_" + "QUJD" * 8


def opening(at=NOW, channel=Channel.API):
    change = Change(conversation=CONVERSATION, at=at)
    session = change.open(None, "s", Sender(channel=channel, phone="+5511955550101"), None)
    change.say(session.next_message_id(), session.sender, Author.OPERATOR, text="Oi")
    (job,) = publications(change)
    return job


def test_a_store_that_was_restored_and_counts_again_reuses_no_id():
    first, again = (opening(at).events for at in (NOW, NOW + timedelta(seconds=10)))
    assert [event.sequence for event in first] == [event.sequence for event in again]
    assert len({event.id for event in first + again}) == 4


def stored_session(**facts):
    sender = Sender(phone="+5511955550101", name="Maria")
    return Session(id="s", conversation=CONVERSATION, sender=sender, created_at=NOW, updated_at=NOW, **facts)


def test_a_rating_is_told_once_with_the_team_the_labels_and_the_ad():
    session = stored_session(
        state="CLOSED", team="recepcao", labels=["vip"], referral={"kind": "ad", "id": "120"}
    )
    change = Change(conversation=CONVERSATION, at=NOW)
    (rated := change.revise(session)).rating = 5
    (job,) = publications(change)
    assert [(event.type, event.data) for event in job.events] == [("session.rated", {"rating": 5})]
    assert job.session.items() >= {"rating": 5, "team": "recepcao", "labels": ["vip"]}.items()
    assert job.session["referral"]["id"] == "120"
    assert next(queued_events(CONVERSATION, job, NOW)).customer == "Maria · +5511955550101"

    later = Change(conversation=CONVERSATION, at=NOW)
    later.revise(rated)
    assert list(publications(later)) == []


def test_a_corrected_field_is_told_with_both_values():
    change = Change(conversation=CONVERSATION, at=NOW)
    change.revise(stored_session(state="HUMAN", owner="ana", progress={"fields": {"pontos": 21}}))
    change.revisions[-1].corrected = {"pontos": 12}
    change.audit("ana", "correct")
    ((event,),) = (job.events for job in publications(change))
    assert event.type == "session.field_corrected"
    assert event.data == {"field": "pontos", "from": 12, "to": 21, "operator": "ana"}


@pytest.mark.parametrize("channel", [Channel.META, Channel.EVOLUTION, Channel.CHAT])
def test_what_prosa_delivers_itself_is_not_handed_to_a_gateway(channel):
    assert [event.type for event in opening(channel=channel).events] == ["session.state_changed"]


def test_an_event_is_tried_for_three_days_and_for_three_more_once_sent_again():
    patience, now = timedelta(seconds=Config().events_retry_seconds), NOW
    queued = next(queued_events(CONVERSATION, opening(), now))
    while (queued := queued.missed("down", now, patience)).status == "retrying":
        now += timedelta(seconds=queued.wait(now))
    assert timedelta(days=3) <= now - NOW <= timedelta(days=3, seconds=LONGEST_WAIT)
    assert queued.attempts < 200
    assert queued.queued_again(now).missed("down", now + timedelta(days=2), patience).status == "retrying"


@pytest.mark.parametrize(
    ("body", "ids"),
    [
        (b"", {}),
        (b"<html>OK</html>", {}),
        (b"\xff[", {}),
        (b'{"id": 7}', {}),
        (b'{"crm_ids": null}', {}),
        (b'\xef\xbb\xbf{"crm_ids": {"deal": 7, "person": "p"}}', {"deal": "7", "person": "p"}),
        (b'{"crm_ids": ["7"]}', None),
        (b'{"crm_ids": {"deal": "%s"}}' % (b"x" * 300), None),
    ],
)
def test_what_is_read_from_an_answer(body, ids):
    assert answered_ids(body) == ids


@pytest.mark.parametrize(
    ("url", "secret", "named"),
    [
        ("http://127.0.0.1/hooks", "", "PROSA_EVENTS_SECRET"),
        ("http://127.0.0.1/hooks", "whsec_QUJD", "PROSA_EVENTS_SECRET"),
        ("http://127.0.0.1/hooks", "uma senha que não é base64, mas é longa", "PROSA_EVENTS_SECRET"),
        ("127.0.0.1/hooks", SECRET, "http://"),
    ],
)
def test_settings_that_could_never_work_are_refused_at_the_start(url, secret, named):
    with pytest.raises(Invalid, match=named):
        Crm(Config(events_url=url, events_secret=secret))
