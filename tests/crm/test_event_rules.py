from datetime import UTC, datetime, timedelta

import pytest

from activities.adapters.crm import Crm
from activities.config import Config
from domain.conversation.change import Change
from domain.crm.events import LONGEST_WAIT, answered_ids, publications, queued_events
from domain.errors import Invalid
from domain.messages import Author, Channel, Sender
from domain.session import ConversationId

NOW = datetime(2027, 1, 4, tzinfo=UTC)
CONVERSATION = ConversationId(context="loja", contact="c")
SECRET = "whsec_" + "QUJD" * 8


def opening(at=NOW, channel=Channel.API):
    change = Change(conversation=CONVERSATION, at=at)
    session = change.open(None, "s", Sender(channel=channel, phone="+5511955550101"), None)
    change.say(session.next_message_id(), session.sender, Author.OPERATOR, text="Oi")
    (job,) = publications(change)
    return job


def test_a_commit_that_runs_again_later_gives_the_same_ids():
    first, again = ([event.id for event in opening(at).events] for at in (NOW, NOW + timedelta(seconds=10)))
    assert first == again
    assert len(set(first)) == 2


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
