from datetime import UTC, datetime

import pytest

from domain.playbook.model import Playbook

SHOP = Playbook(
    id="shop",
    hours={"seg-sex": ["09:00-12:00", "13:00-18:00"], "sat": "22:00-02:00"},
    holidays=["12-25", "2030-01-09"],
)


def at(playbook, text):
    return datetime.fromisoformat(text).replace(tzinfo=playbook.zone).astimezone(UTC)


# 2030-01-07 is a Monday.
@pytest.mark.parametrize(
    ("now", "opening"),
    [
        pytest.param("2030-01-07 10:30", "2030-01-07 10:30", id="open"),
        pytest.param("2030-01-07 08:59", "2030-01-07 09:00", id="early"),
        pytest.param("2030-01-07 12:00", "2030-01-07 13:00", id="lunch"),
        pytest.param("2030-01-07 23:30", "2030-01-08 09:00", id="already tomorrow in UTC"),
        pytest.param("2030-01-08 18:00", "2030-01-10 09:00", id="holiday"),
        pytest.param("2031-12-25 10:00", "2031-12-26 09:00", id="yearly holiday"),
        pytest.param("2030-01-13 01:00", "2030-01-13 01:00", id="overnight"),
        pytest.param("2030-01-13 02:00", "2030-01-14 09:00", id="after the night"),
    ],
)
def test_the_next_opening(now, opening):
    assert SHOP.next_opening(at(SHOP, now)) == at(SHOP, opening)


@pytest.mark.parametrize(
    ("now", "opening"),
    [("2030-03-09 23:00Z", "2030-03-10 13:00Z"), ("2030-11-02 23:00Z", "2030-11-03 14:00Z")],
)
def test_opening_follows_the_wall_clock_when_it_changes(now, opening):
    playbook = Playbook(id="a", timezone="America/New_York", hours={"fri-mon": "09:00-17:00"})
    assert playbook.next_opening(datetime.fromisoformat(now)) == datetime.fromisoformat(opening)


def test_with_no_hours_only_holidays_close():
    playbook = Playbook(id="a", holidays="12-25")
    assert playbook.opening_notice(at(playbook, "2030-12-24 03:00")) is None
    assert playbook.next_opening(at(playbook, "2030-12-25 10:00")) == at(playbook, "2030-12-26 00:00")


@pytest.mark.parametrize(
    ("language", "now", "words"),
    [
        ("pt-BR", "2030-01-07 12:10", "hoje, a partir de 13:00"),
        ("pt-BR", "2030-01-07 23:30", "amanhã, a partir de 09:00"),
        ("pt-BR", "2030-01-08 19:00", "quinta-feira, 10 de janeiro, a partir de 09:00"),
        ("en", "2030-01-08 19:00", "Thursday, January 10, at 9:00"),
    ],
)
def test_the_notice_says_when_to_expect_someone(language, now, words):
    assert words in SHOP.model_copy(update={"language": language}).opening_notice(at(SHOP, now))
