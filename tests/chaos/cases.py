"""The evidence sorted by person, with each send matched to the message that it carried."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

# How far a fault may lie from a send and still be its cause: the store's time-out, or SQLite's wait.
REACH = 10
_EXPIRY = "O código expirou"


@dataclass
class Case:
    """One person: what they did, and what Prosa and the provider hold about them."""

    person: dict
    sessions: list
    sends: list
    # The sends of each message, by its id. Messages at the gate are in no transcript, and get made-up ids.
    carried: dict = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self):
        self.name, self.lines = self.person["name"], self.person["lines"]
        self.messages = [message for session in self.sessions for message in session["messages"]]
        self.is_on_whatsapp = self.person.get("channel") not in ("api", "web")
        ours = [message for message in self.messages if message["author"] in ("bot", "operator")]
        self.outgoing = ours if self.is_on_whatsapp else []
        gate_lines = sum(line["gate"] for line in self.lines)
        # The line that pairs is answered in the transcript.
        self.owed_at_gate = gate_lines - bool(gate_lines and self.sessions)
        nameless = defaultdict(list)
        for send in self.sends:
            if send["reference"]:
                self.carried[send["reference"].split("/")[0]].append(send)
            else:
                nameless[send["text"].split("\n\n1. ")[0]].append(send)
        self._match_by_text(nameless)

    def _match_by_text(self, nameless):
        """Meta's sends name their message. Evolution's are told by their text, in order."""
        unmatched = []
        for text, sends in nameless.items():
            alike = [message for message in self.outgoing if message["text"].strip() == text]
            if alike := [message for message in alike if message["delivery"] != "cancelled"] or alike:
                ids = (message["id"] for message in alike)
                self.carried.update(zip(ids, _as_messages(sends, len(alike)), strict=False))
            else:
                unmatched += sends
        room = self.owed_at_gate + any(send["text"].startswith(_EXPIRY) for send in unmatched)
        self.carried.update((f"gate {n}", it) for n, it in enumerate(_as_messages(unmatched, room)))

    @property
    def at_gate(self):
        """The first send of each message that is in no transcript, apart from notices of expiry."""
        stored = {message["id"] for message in self.messages}
        firsts = [sends[0] for id, sends in self.carried.items() if id not in stored]
        return [send for send in firsts if not send["text"].startswith(_EXPIRY)]

    @property
    def repeats(self):
        return [pair for sends in self.carried.values() for pair in pairwise(sends)]


def _as_messages(sends, room):
    """Grouped into `room` messages if their texts allow. A repeat follows the least settled send."""

    def doubt(position):
        earlier = sends[position - 1]
        return (earlier["reported"] or math.inf) - earlier["at"], earlier["answer_lost"]

    twins = [n for n in range(1, len(sends)) if sends[n]["text"] == sends[n - 1]["text"]]
    repeats, messages = sorted(twins, key=doubt, reverse=True)[: max(len(sends) - room, 0)], []
    for position, send in enumerate(sends):
        if position not in repeats:
            messages.append([])
        messages[-1].append(send)
    return messages


def cases_of(evidence):
    sessions, sends = defaultdict(list), defaultdict(list)
    names = {address: person["name"] for person in evidence["people"] for address in person["addresses"]}
    for session in sorted(evidence["sessions"], key=lambda it: (it["created_at"], it["closed_at"] or 1e12)):
        contact = session["contact"]
        address = contact["channel_id"] or (contact["phone"] or "").lstrip("+")
        sessions[names.get(session["id"], names.get(address))].append(session)
    for send in sorted(evidence["sends"], key=lambda it: it["at"]):
        sends[names.get(send["to"])].append(send)
    nobody = {"name": None, "context": None, "lines": [], "commands": [], "fields": {}, "codes": []}
    nobody |= {"stalled": None, "typed_code": None, "revoked": None, "crm_ids": {}}
    people = [*evidence["people"], nobody]
    return [Case(person, sessions[person["name"]], sends[person["name"]]) for person in people]


def fault_near(evidence, moment, *targets):
    """The fault on one of these that is closest to `moment`, if any is within reach."""

    def distance(fault):
        return max(fault["start"] - moment, moment - fault["end"], 0)

    near = [it for it in evidence["faults"] if it["target"] in targets and distance(it) <= REACH]
    return min(near, key=lambda it: (distance(it), targets.index(it["target"])), default=None)


def cause_of_repeat(evidence, first, again):
    """The fault that put a repeat in the documented window, or None if it is outside.

    The window: the provider took a send, Prosa could not mark it so, and no webhook about it was
    acknowledged in the time that Prosa waits for one. Or a worker froze between its claim and its send.
    """
    for fault in evidence["faults"]:
        if (fault["target"], fault["mode"]) == ("worker", "pause") and 0 <= again["at"] - fault["end"] <= 5:
            return "worker pause"
    # The wait runs from the claim, which a slow store holds back from the send.
    if (fault := fault_near(evidence, first["at"], "store")) and fault["start"] <= first["at"]:
        waited = 0
    else:
        waited = evidence["settings"]["settle"]
    if again["at"] < first["at"] + waited or (first["reported"] or again["at"]) < first["at"] + waited:
        return None
    suspects = ["provider"] * first["answer_lost"] + ["worker", "store", "temporal"]
    # A provider that is only slow excuses nothing.
    faults = [it for it in evidence["faults"] if (it["target"], it["mode"]) != ("provider", "slow")]
    fault = fault_near({"faults": faults}, first["at"], *suspects)
    return fault and f"{fault['target']} {fault['mode']}"
