"""Scores understanding by rules alone: `python -m tests.dialogue.scores.score development|held_out`."""

import argparse
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ruamel.yaml import YAML

from activities.adapters.playbook.folder import Playbooks
from domain.actions import Action
from domain.knowledge.results import Found
from domain.states import HandoffReason, SessionState
from tests.dialogue.talk import Talk

HERE = Path(__file__).parent
# A Saturday, from which "next Friday" has one meaning.
NOW = datetime.fromisoformat("2027-03-06 10:00")
ANSWER = Found(text="…")
RIGHT, ASKED_AGAIN, WRONG = "right", "asked again", "wrongly acted"
# What the customer cannot take back by answering the bot's next question.
ACTS = {"accept", "hand_off", "close", "out_of_scope", "switch", "skip"}
DEEDS = {
    Action.CLOSE: "close",
    Action.OUT_OF_SCOPE: "out_of_scope",
    Action.NEW_SESSION: "switch",
    Action.NOTE_SUBJECT: "note_subject",
    Action.ANSWER: "question",
}


def load(name):
    return YAML(typ="safe").load(HERE / f"{name}.yaml")


PLAYBOOKS = Playbooks(HERE / "playbooks")
SITUATIONS = load("situations")


@dataclass
class Effect:
    """What one message did."""

    topic: str | None
    stores: dict
    does: set
    asking: str | None


def arrive(at):
    """A conversation brought to the situation `at`. The knowledge always has an answer."""
    name, where = at.split(".")
    playbook = PLAYBOOKS.get(name)
    talk = Talk(playbook, now=NOW.replace(tzinfo=playbook.zone))
    for text in SITUATIONS[at]:
        talk.say(text, ANSWER)
    state, progress = talk.state, talk.progress
    arrived = {
        "start": not progress.greeted,
        "menu": state is SessionState.TRIAGE,
        "summary": state is SessionState.CONFIRM,
        "switch": progress.subject is not None,
        "returning": state is SessionState.CONFIRM and bool(progress.known),
    }.get(where, progress.asking == where)
    assert arrived, f"the tidy messages of {at} led to {state}: {progress}"
    return talk


def observe(case):
    talk = arrive(case["at"])
    state, before = talk.state, talk.progress
    decision = talk.say(case["say"], ANSWER)
    after = decision.progress
    does = {DEEDS[action] for action in decision.actions if action in DEEDS}
    if Action.HAND_OFF in decision.actions:
        does.add("accept" if decision.handoff_reason is HandoffReason.CONFIRMED else "hand_off")
    if set(after.skipped) - set(before.skipped):
        does.add("skip")
    if after.failures > before.failures:
        does.add("fail")
    if state is SessionState.CONFIRM and talk.state is SessionState.DATA_COLLECT:
        does.add("reject")
    stores = {id: value for id, value in after.fields.items() if before.fields.get(id) != value}
    return Effect(after.topic if after.topic != before.topic else None, stores, does, after.asking)


def fits(case, id, stored):
    """Names match in any case, and free text if it holds the labelled words. All else is exact."""
    expected = (case.get("may", {}) | case.get("stores", {})).get(id)
    playbook = PLAYBOOKS.get(case["at"].split(".")[0])
    fields = [*playbook.collect, *(field for topic in playbook.topics for field in topic.fields)]
    kind = next(field.type for field in fields if field.id == id)
    if expected is None or kind not in ("name", "text"):
        return stored == expected
    return expected.lower() in stored.lower() if kind == "text" else expected.lower() == stored.lower()


def judge(case, effect):
    expected = case.get("does")
    if (
        effect.topic not in (None, case.get("topic"))
        or not all(fits(case, id, value) for id, value in effect.stores.items())
        or effect.does & ACTS - {expected}
    ):
        return WRONG
    met = [
        effect.topic == case.get("topic"),
        effect.stores.keys() >= case.get("stores", {}).keys(),
        effect.asking == case.get("reasks", effect.asking),
        expected in (None, "nothing", "chat") or expected in effect.does,
        expected != "chat" or not effect.does & {"fail", "question"},
        expected == "note_subject" or "note_subject" not in effect.does,
    ]
    return RIGHT if all(met) else ASKED_AGAIN


def score(name):
    """Each case of the set, with its effect and its verdict."""
    return [(case, effect := observe(case), judge(case, effect)) for case in load(name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["development", "held_out"])
    results = score(parser.parse_args().set)
    for case, effect, verdict in sorted(results, key=lambda result: result[2]):
        if verdict != RIGHT:
            print(f"{verdict}: {case}\n    {effect}")
    counts = Counter(verdict for _, _, verdict in results)
    for verdict in (RIGHT, ASKED_AGAIN, WRONG):
        print(f"{verdict:>14}: {counts[verdict]:3} of {len(results)} ({counts[verdict] / len(results):.1%})")


if __name__ == "__main__":
    main()
