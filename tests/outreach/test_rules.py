from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from domain.conversation.change import Change
from domain.conversation.commands import Command, Opening
from domain.conversation.loops import LoopWatch
from domain.conversation.opening import speak_first
from domain.dialogue.progress import Offer, Progress
from domain.errors import Conflict, Invalid
from domain.messages import Channel, Sender
from domain.outreach.message import OutreachWording
from domain.outreach.nudges import next_nudge, spend_nudges
from domain.outreach.openings import is_busy
from domain.outreach.reference import OutreachReference
from domain.outreach.sheet_rows import RowReading, SheetRow
from domain.outreach.survey import awaits_rating, session_to_survey
from domain.outreach.timing import after_quiet_hours, is_too_late_to_remind
from domain.outreach.wording import Recipient, opening_for
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session
from domain.states import SessionState as S

CONVERSATION = ConversationId(context="clinica", contact="c")
NUDGES = [
    {"after": 600, "say": "first"},
    {"after": 14_400, "say": "second"},
    {"after": 18_000, "say": "third"},
]


def playbook(**keys):
    return Playbook.model_validate({"id": "clinica", "nudges": NUDGES, **keys})


def at(clock, day=1):
    return datetime.fromisoformat(f"2027-03-{day:02}T{clock}-03:00")


def session(spoke_at, channel=Channel.META, **facts):
    times = {"created_at": spoke_at, "updated_at": spoke_at, "customer_spoke_at": spoke_at}
    asking = {"state": S.QUALIFYING, "progress": Progress(topic="t", asking="dia"), "version": 1}
    return Session(
        id="s", conversation=CONVERSATION, sender=Sender(channel=channel), **times | asking | facts
    )


@pytest.mark.parametrize(
    ("keys", "asked", "allowed"),
    [
        ({}, at("20:59"), at("20:59")),
        ({}, at("21:00"), at("08:00", 2)),
        ({}, at("03:00"), at("08:00")),
        ({}, at("08:00"), at("08:00")),
        ({"quiet_hours": False}, at("03:00"), at("03:00")),
        ({"quiet_hours": "12:00-14:00"}, at("13:00"), at("14:00")),
        # New York's clocks go forward that night.
        ({"timezone": "America/New_York"}, at("01:00", 14), datetime(2027, 3, 14, 12, tzinfo=UTC)),
    ],
)
def test_quiet_hours_are_on_the_playbooks_clock(keys, asked, allowed):
    assert after_quiet_hours(playbook(**keys), asked) == allowed


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"quiet_hours": "00:00-24:00"}, "whole day"), ({"nudges": NUDGES[::-1]}, "after the one before")],
)
def test_a_playbook_that_could_never_work_is_refused(keys, cause):
    with pytest.raises(ValidationError, match=cause):
        playbook(**keys)


def test_an_early_nudge_goes_at_night_and_of_those_held_until_morning_only_the_last():
    clinic, silent = playbook(), session(at("22:00"))
    assert next_nudge(clinic, silent) == at("22:10")
    assert spend_nudges(clinic, silent, at("22:10")) == "first"
    assert next_nudge(clinic, silent) == at("08:00", 2)
    assert spend_nudges(clinic, silent, at("08:00", 2)) == "third"
    assert next_nudge(clinic, silent) is None


def test_after_a_reply_the_next_nudge_counts_from_it():
    assert next_nudge(playbook(), session(at("11:00"), nudges=1)) == at("15:00")


def test_a_nudge_that_an_outage_delayed_into_the_night_or_past_the_window_is_dropped():
    for late in (at("23:00"), at("11:00", 2)):
        silent = session(at("10:00"))
        assert (spend_nudges(playbook(), silent, late), next_nudge(playbook(), silent)) == (None, None)


def test_only_meta_has_a_window_for_nudges():
    clinic = playbook(nudges=[{"after": 90_000, "say": "late"}])
    assert next_nudge(clinic, session(at("10:00"))) is None
    assert next_nudge(clinic, session(at("10:00"), Channel.EVOLUTION)) == at("11:00", 2)


def _machine():
    watch = LoopWatch()
    while not watch.is_quiet:
        watch = watch.answered(at("10:00")).after(
            "Ausente", at("10:00"), away=True, progressed=False, informed=False
        )
    return watch


@pytest.mark.parametrize(
    "facts",
    [
        {"state": S.HANDOFF_PENDING},
        {"state": S.HUMAN},
        {"state": S.CLOSED},
        {"unprompted": True},
        {"loop": _machine()},
        {"state": S.TRIAGE, "progress": Progress(offer=Offer.MORE)},
    ],
)
def test_nobody_is_nudged_who_owes_the_bot_no_answer(facts):
    assert next_nudge(playbook(), session(at("10:00"), **facts)) is None


@pytest.mark.parametrize(
    ("facts", "command", "reason", "is_asked"),
    [
        ({}, None, "completed", True),
        ({}, None, "goodbye", False),
        ({"state": S.HUMAN, "owner": "ana"}, "close", "resolved", True),
        ({"state": S.HUMAN, "owner": "ana"}, "force_close", "force_closed", False),
        ({"state": S.HUMAN, "owner": "ana"}, None, "idle", False),
        ({"state": S.HUMAN, "owner": "ana", "unprompted": True}, "close", "resolved", False),
        ({"state": S.HUMAN, "owner": "ana", "customer_spoke_at": at("09:00")}, "close", "resolved", False),
    ],
)
def test_the_survey_follows_only_a_resolution_inside_the_window(facts, command, reason, is_asked):
    change = Change(conversation=CONVERSATION, at=at("10:00", 2))
    change.command = command and Command(kind=command, operator="ana")
    change.revise(session(at("09:50", 2), **facts)).force_close(reason, at=change.at)
    assert bool(session_to_survey(change)) is is_asked


def test_a_rating_is_awaited_for_a_day():
    closed = session(at("10:00"), state=S.CLOSED, closed_at=at("10:00"), surveyed=True)
    assert [awaits_rating(closed, at(clock, 2)) for clock in ("09:59", "10:01")] == [True, False]


def test_a_bots_session_gives_way_by_code_98_once_it_has_been_quiet_for_ten_minutes():
    last = session(at("10:00"))
    reference = OutreachReference(id="o", contact="c", context="clinica", expires_at=at("11:00"))
    command = Command(
        kind="open", operator="system", opening=Opening(sender=last.sender, text="Oi", outreach=reference)
    )
    for clock, refusal in (("10:09", "conversation"), ("11:00", "expired")):
        with pytest.raises(Conflict, match=refusal):
            speak_first(Change(conversation=CONVERSATION, at=at(clock)), last, command, lambda: "new")
    speak_first(change := Change(conversation=CONVERSATION, at=at("10:10")), last, command, lambda: "new")
    closed, opened = (revision.session for revision in change.revisions)
    assert (closed.close_reason, opened.previous_session_id) == ("new_subject", "s")


@pytest.mark.parametrize("state", [S.HANDOFF_PENDING, S.HUMAN])
def test_a_queued_or_owned_session_never_gives_way(state):
    assert is_busy(session(at("10:00"), state=state), at("10:00", 9))


def test_a_late_reminder_goes_while_half_of_its_notice_is_left():
    asked, booked_for = at("15:00"), at("15:00", 2)
    assert [is_too_late_to_remind(asked, booked_for, now) for now in (at("18:00"), at("09:00", 2))] == [
        False,
        True,
    ]


def test_evolution_is_never_sent_a_template_that_has_no_text():
    clinic, to = playbook(templates=[{"name": "oi"}]), Recipient(Sender(channel=Channel.EVOLUTION))
    with pytest.raises(Invalid, match="Give it a text"):
        opening_for(clinic, OutreachWording(template="oi"), to, at("10:00"))


@pytest.mark.parametrize(
    "typed", ["2027-03-24 09:00", "24/03/2027 9h", "24 de março 09:00", "2027-03-24T12:00Z"]
)
def test_a_sheets_time_is_on_the_playbooks_clock_however_it_is_typed(typed):
    row = SheetRow(id_context="clinica", phone="1", text="Oi", send_at=typed)
    assert RowReading(playbook(), row, at("10:00")).request().send_at == at("09:00", 24)
