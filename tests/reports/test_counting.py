"""Days, business time, figures and files, with no server."""

import asyncio
import io
import math
import random
import statistics
from collections import Counter
from datetime import UTC, date, datetime

import pytest
from openpyxl import load_workbook

from activities.adapters.store.reports.counters import Counters
from activities.adapters.table.backends import open_table
from activities.adapters.table.port import Key, Update
from activities.services.reports.files import as_csv, as_xlsx
from domain.conversation.change import Change
from domain.conversation.commands import Command
from domain.dialogue.progress import Progress
from domain.messages import Author, CallRecord, Referral, Sender
from domain.playbook.model import Playbook
from domain.reports.counts import day_counts
from domain.reports.figures import CountKey, Figures, Spread, team_counts
from domain.reports.leads import LeadSheet, Phone
from domain.reports.periods import Period, after_business_seconds, business_seconds
from domain.session import ConversationId
from domain.states import CloseReason, SessionState
from domain.team.actions import apply_command

SHOP = Playbook.model_validate(
    {
        "id": "loja",
        "hours": {"mon-fri": ["09:00-12:00", "13:00-18:00"]},
        "holidays": ["2027-03-09"],
        "teams": {"noite": {"hours": {"mon-sun": ["22:00-06:00", "23:00-01:00"]}}},
        "topics": [
            {"id": "a", "questions": [{"id": "x", "ask": "?", "type": "cep"}, {"id": "obs", "ask": "?"}]},
            {"id": "b", "questions": [{"id": "x", "ask": "?", "type": "date"}]},
        ],
    }
)
PLACE = ConversationId(context="loja", contact="c")
HOUR = 3600


def local(day, hour, minute=0):
    """In March 2027, whose 5th is a Friday."""
    return datetime(2027, 3, day, hour, minute, tzinfo=SHOP.zone).astimezone(UTC)


def opened(at, *states, **facts):
    session = Change(conversation=PLACE, at=at).open(None, "s", Sender(), None)
    for state in states:
        session.transition_to(state, at=at)
    return session.model_copy(update=facts)


def commanded(session, at, kind, **details):
    change = Change(conversation=PLACE, at=at)
    apply_command(change, session, Command(kind=kind, operator="ana", **details), lambda: "next")
    return change


@pytest.mark.parametrize(
    ("team", "start", "end", "hours"),
    [
        (None, local(5, 17), local(8, 10), 2),
        (None, local(8, 11), local(8, 14), 2),
        (None, local(8, 17), local(10, 10), 2),
        (None, local(6, 10), local(8, 10), 1),
        ("noite", local(6, 5), local(7, 2), 5),
    ],
)
def test_only_the_teams_hours_count(team, start, end, hours):
    assert business_seconds(SHOP, team, start, end) == hours * HOUR
    assert after_business_seconds(SHOP, team, start, hours * HOUR) == end


def test_today_is_the_playbooks_day():
    late = local(5, 23, 30)
    assert Period(days=1).dates(SHOP, late) == (date(2027, 3, 5),) * 2
    assert Period(days=1).moments(SHOP, late) == (local(5, 0), local(6, 0))


def test_a_wait_over_the_weekend_counts_its_open_hours_on_the_day_of_the_handoff():
    session, counts = opened(local(5, 17, 50), SessionState.HANDOFF_PENDING), Counter()
    for minute, kind in [(2, "takeover"), (10, "reply"), (11, "reply"), (50, "close")]:
        change = commanded(session, local(8, 9, minute), kind)
        session = change.revisions[0].session
        counts.update(day_counts(SHOP, change))
        for cell, figures in team_counts(SHOP, change.revisions[0], change.at):
            assert cell == CountKey(date(2027, 3, 5), "", "ana")
            counts.update(figures)
    figures = Figures.of(counts, sessions=1, handoffs=1, bot=0)
    assert (counts["takeover_seconds"], figures.first_response.median, figures.resolution.p90) == (
        720,
        1200,
        HOUR,
    )
    assert (figures.answered, figures.targets_missed) == (1, 1)


def test_a_rating_counts_once_for_the_owner():
    change = Change(conversation=PLACE, at=local(8, 9))
    change.revise(opened(local(5, 9), SessionState.CLOSED, owner="ana", rating=2)).rating = 5
    [(cell, counts)] = team_counts(SHOP, change.revisions[0], change.at)
    assert (cell, counts) == (CountKey(date(2027, 3, 8), "", "ana"), {"rating:5": 1, "rating:2": -1})


def test_a_form_left_at_the_summary_and_a_systems_failure_are_counted():
    states = (SessionState.QUALIFYING, SessionState.DATA_COLLECT, SessionState.CONFIRM)
    change = Change(conversation=PLACE, at=local(8, 9))
    session = change.revise(opened(local(5, 9), *states, progress=Progress(unconfirmed=True)))
    session.transition_to(SessionState.CLOSED)
    session.close_reason = CloseReason.IDLE
    for outcome in ("pending", "refused", "failed"):
        call = CallRecord(step="s", kind="http", target="agenda", outcome=outcome)
        change.record(session.next_message_id(), Author.NOTE, call=call)
    counts = day_counts(SHOP, change)
    assert (counts["unconfirmed"], counts["failed:agenda"], counts["leads"]) == (1, 1, 0)


@pytest.mark.parametrize("size", [1, 2, 9, 10, 101])
def test_a_histogram_gives_the_median_and_the_90th_percentile(size):
    rng = random.Random(size)
    waits = sorted(rng.randrange(40) for _ in range(size))
    spread = Spread.of(Counter(map(str, waits)))
    assert (spread.median, spread.p90) == (statistics.median(waits), waits[math.ceil(size * 9 / 10) - 1])


def test_a_lead_is_shown_by_its_own_topics_fields_whole_and_with_its_ad():
    sheet = LeadSheet([SHOP], None)

    def cells(topic, **fields):
        session = opened(local(5, 9), progress=Progress(topic=topic, fields=fields))
        session.referral = Referral(kind="ad", id="120", title="Wi-Fi")
        return dict(zip(sheet.header, sheet.row(SHOP, session), strict=True))

    assert [cells("a", x="01310100")["x"], cells("b", x="2027-03-05")["x"]] == ["01310-100", "05/03/2027"]
    assert [cells("a", x=old)["x"] for old in ("perto do metrô", 7, False)] == ["perto do metrô", 7, "Não"]
    row = cells("a", obs="a" * 900, gone=False)
    assert (len(row["obs"]), row["other_fields"], row["referral_id"]) == (900, '{"gone": "Não"}', "120")


async def pages(*rows):
    yield rows


async def test_text_stays_text_in_both_kinds_of_file():
    row = ["=1+1", "a, -b", "007", Phone("+55 11"), "bell\x07", 1.5]
    text = b"".join([chunk async for chunk in as_csv(pages(row), ";")]).decode("utf-8-sig")
    assert text == '"\'=1+1";"a, -b";"007";"55 11";"bell\x07";"1,5"\r\n'
    sheet = load_workbook(io.BytesIO(b"".join([chunk async for chunk in as_xlsx(pages(row))]))).active
    assert [cell.value for cell in sheet[1]] == [*row[:4], "bell", 1.5]
    assert [cell.data_type for cell in sheet[1]] == [*"sssss", "n"]


async def test_settling_changes_no_figure_and_format_1s_shards_still_count(tmp_path):
    table = open_table(f"sqlite://{tmp_path}/counters.db")
    await table.create()
    counters, days = Counters(table), (date(2027, 3, 1), date(2027, 3, 31))
    earlier = {"LIVE#2": {"TRIAGE": 2}, "DAY#2027-03-05#2": {"reached:TRIAGE": 2}}
    await table.transact([Update(Key("COUNTERS#loja", name), add=counts) for name, counts in earlier.items()])
    for day in [5] * 20 + [8]:
        change = Change(conversation=PLACE, at=local(day, 23))
        change.open(None, "s", Sender(), None)
        await table.transact(list(counters.count(SHOP, change)))
    for _ in range(2):
        assert await counters.live("loja") == {"TRIAGE": 23}
        by_day = await counters.by_day("loja", *days)
        assert by_day == {date(2027, 3, 5): {"reached:TRIAGE": 22}, date(2027, 3, 8): {"reached:TRIAGE": 1}}
        await asyncio.gather(*(counters.settle("loja", date(2027, 3, 8)) for _ in range(2)))
    assert len((await table.query("COUNTERS#loja")).items) == 5
    await table.close()
