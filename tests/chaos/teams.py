"""The guarantees of assignment, as rules over sessions with their audit trails, whose times are numbers.

`members` maps each member of the team that assigns to their capacity. All of them stay available.
"""

from math import inf
from typing import NamedTuple


class Tenure(NamedTuple):
    operator: str
    start: float
    end: float
    is_assigned: bool


def tenures(session):
    """Who owned it and when. A transfer to a team has no heir, since it closes the session."""
    changes = []
    for entry in session["audit"]:
        is_to_a_team = session["close_reason"] == "transferred" and entry["at"] == session["closed_at"]
        if entry["action"] == "takeover":
            changes.append((entry["operator"], entry["at"], entry["detail"] == "assigned"))
        elif entry["action"] in ("transfer", "reassign") and not is_to_a_team:
            changes.append((entry["detail"], entry["at"], entry["operator"] == "system"))
    ends = [*(at for _, at, _ in changes[1:]), session["closed_at"] or inf]
    return [Tenure(name, at, end, by_us) for (name, at, by_us), end in zip(changes, ends, strict=False)]


def within_capacity(sessions, members):
    """One taken by hand is left out: it may bear an earlier time than an assignment that came first."""
    assigned = [tenure for session in sessions for tenure in tenures(session) if tenure.is_assigned]
    for new in assigned:
        held = sum(each.operator == new.operator and each.start <= new.start < each.end for each in assigned)
        if new.operator not in members:
            yield f"{new.operator} was assigned a session, and is no member"
        elif held > members[new.operator]:
            yield f"{new.operator} held {held} at {new.start:.2f}, over a capacity of {members[new.operator]}"


def one_owner(sessions, members):
    for session in sessions:
        owners = [tenure.operator for tenure in tenures(session)]
        if sum(entry["action"] == "takeover" for entry in session["audit"]) > 1:
            yield f"{session['id']} was taken more than once, by {owners}"
        if session["owner"] != (owners[-1] if owners else None):
            yield f"{session['id']} belongs to {session['owner']}, but its audit trail leads to {owners}"


def longest_wait_first(sessions, members, lag=0):
    """`lag` is how long after a handoff the queue's index may still lack it."""
    served = [(each, next(iter(tenures(each)), None)) for each in sessions if each["handoff_at"]]
    for session, first in served:
        for other, its_first in served if first and first.is_assigned else ():
            left_at = its_first.start if its_first else other["closed_at"] or inf
            if other["handoff_at"] + lag < session["handoff_at"] and left_at > first.start + lag:
                yield f"{session['id']} was assigned while {other['id']} had waited longer"


def nobody_waits_for_a_free_member(sessions, members):
    """It holds once all is calm."""
    waiting = [each["id"] for each in sessions if each["state"] == "HANDOFF_PENDING"]
    for name, capacity in members.items():
        if (
            waiting
            and sum(each["state"] == "HUMAN" and each["owner"] == name for each in sessions) < capacity
        ):
            yield f"{name} has room, and {waiting[0]} still waits"


RULES = {
    "Assignment keeps to members and their capacities": within_capacity,
    "An assigned session has one owner": one_owner,
    "The longest wait is assigned first": longest_wait_first,
    "Nobody waits while a member is free": nobody_waits_for_a_free_member,
}
