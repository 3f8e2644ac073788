"""The guarantees, as rules over the evidence. Nothing here imports the product."""

import re
from collections import Counter
from itertools import groupby, pairwise

from tests.chaos import booking, files, outreach, teams
from tests.chaos.cases import cases_of, cause_of_repeat, fault_near
from tests.conversation.states.edges import EDGES

# Each rule yields what is wrong with one case, or with the run.
RULES = {}
OPEN = ("TRIAGE", "QUALIFYING", "DATA_COLLECT", "CONFIRM", "HANDOFF_PENDING", "HUMAN")
# How late a timer may be when its workflow is asked.
OVERDUE = 5
# How long a fault may hold a handoff back from the queue, after the time that it bears.
QUEUE_LAG = 45


def check(evidence):
    """For each rule that is broken, how."""
    cases = cases_of(evidence)
    found = {title: list(rule(evidence, cases)) for title, rule in RULES.items()}
    return {title: violations for title, violations in found.items() if violations}


def of_the_run(title):
    return lambda rule: RULES.setdefault(title, rule)


def of_each_person(title):
    def register(rule):
        RULES[title] = lambda evidence, cases: (
            f"{case.name}: {violation}" for case in cases for violation in rule(evidence, case)
        )

    return register


@of_each_person("Every acknowledged message is stored exactly once")
def stored_once(evidence, case):
    stored = Counter(message["text"] for message in case.messages if message["author"] == "customer")
    owed = Counter(line["text"] for line in case.lines if line["acknowledged"] and not line["gate"])
    if case.person["context"] == "interno" and case.sessions:
        owed[case.lines[0]["text"]] += 1  # The question that was held while they paired.
    for text in owed - stored:
        yield f"{text!r} was lost"
    for text in stored - Counter(line["text"] for line in case.lines):
        yield f"{text!r} is stored more often than it was written"
    if case.sessions and not case.person["fields"].items() <= case.sessions[0]["fields"].items():
        yield f"the form holds {case.sessions[0]['fields']}, not {case.person['fields']}"


@of_each_person("Every message is answered, once")
def answered(evidence, case):
    turns = Counter(
        message["at"] for message in case.messages if message["author"] == "bot" or message["call"]
    )
    for session in case.sessions:
        for message in session["messages"]:
            is_bots = message["author"] == "customer" and message["at"] < _taken_at(session)
            if is_bots and not turns[message["at"]]:
                yield f"{message['id']} has no answer"
    for before, message in pairwise(case.messages):
        is_unasked = "vou encerrar" in message["text"] or outreach.is_notice(message)
        is_waiting = booking.WORKING in before["text"]
        if before["author"] == message["author"] == "bot" and not (is_unasked or is_waiting):
            yield f"{message['id']} answers nothing"
    if len(case.at_gate) > case.owed_at_gate:
        yield "more was sent than the transcript and the gate account for"
    if case.person["stalled"] and not given_up(evidence, case):
        yield case.person["stalled"]


@of_each_person("Every answer reaches the provider, in order")
def delivered(evidence, case):
    excused = given_up(evidence, case)
    for session in case.sessions:
        for message in session["messages"]:
            if message not in case.outgoing or message in excused:
                continue
            is_silenced = message["author"] == "bot" and (session["owner"] or outreach.is_notice(message))
            if message["delivery"] == "cancelled" and message["id"] in case.carried:
                yield f"{message['id']} is marked cancelled, but was sent"
            elif is_silenced and message["delivery"] in ("cancelled", "unknown"):
                continue
            elif message["id"] not in case.carried or message["delivery"] in ("pending", "unknown", "failed"):
                sends = len(case.carried.get(message["id"], []))
                yield f"{message['id']} is {message['delivery']}, with {sends} sends"
    firsts = [case.carried[it["id"]][0] for it in case.outgoing if it["id"] in case.carried]
    for earlier, later in pairwise(firsts):
        if later["at"] < earlier["at"] and not _was_frozen(evidence, earlier):
            yield f"{later['text']!r} overtook {earlier['text']!r}"


@of_each_person("A send is repeated only in the documented window")
def repeats(evidence, case):
    for first, again in case.repeats:
        if not cause_of_repeat(evidence, first, again):
            yield f"{first['text']!r} was sent at {first['at']:.2f} and again at {again['at']:.2f}"
    yield from (f"{id} was sent {len(sends)} times" for id, sends in case.carried.items() if len(sends) > 3)


of_each_person(outreach.TITLE)(outreach.goes_once)
of_each_person(booking.TITLE)(booking.books_once)
of_each_person("A customer's file is kept whole, once")(files.file_is_kept)
of_each_person("A request over HTTP is answered with its own turn")(files.answer_is_the_stored_one)


@of_the_run("Assignment keeps to capacities, to one owner and to the longest wait")
def assigned_fairly(evidence, cases):
    sessions = [session for session in evidence["sessions"] if session["team"]]
    for rule in (teams.within_capacity, teams.one_owner, teams.nobody_waits_for_a_free_member):
        yield from rule(sessions, evidence["settings"]["members"])
    yield from teams.longest_wait_first(sessions, evidence["settings"]["members"], QUEUE_LAG)


@of_each_person("Sessions walk only legal edges")
def legal_edges(evidence, case):
    for session in case.sessions:
        state = "NEW"
        for edge in session["transitions"]:
            if edge["from"] != state or (state, edge["to"]) not in EDGES:
                yield f"{session['id']} went {edge['from']} → {edge['to']} from {state}"
            state = edge["to"]
        is_forced = session["close_reason"] == "access_revoked" and case.person["revoked"]
        # A scheduled message that expires in the outbox closes its session.
        is_forced = is_forced or (session["close_reason"] == "failed" and case.person.get("outreach"))
        if session["state"] != ("CLOSED" if is_forced else state):
            yield f"{session['id']} is {session['state']}, but its edges lead to {state}"


@of_each_person("A contact has one open session")
def one_session(evidence, case):
    if len({session["workflow_id"] for session in case.sessions}) > 1:
        yield "has two conversations"
    for earlier, later in pairwise(case.sessions):
        if earlier["state"] in OPEN or earlier["closed_at"] > later["created_at"]:
            yield f"{earlier['id']} and {later['id']} were open together"


@of_each_person("A session has one owner")
def one_owner(evidence, case):
    for session in (session for session in case.sessions if not session["team"]):
        commands = [it for it in case.person["commands"] if it["session"] == session["id"]]
        race = [it for it in commands if it["action"] == "takeover"]
        owner, owners = None, []
        for entry in session["audit"]:
            if (entry["action"] == "takeover") != (owner is None) or owner not in (None, entry["operator"]):
                yield f"{entry['operator']} did a {entry['action']} while the owner was {owner}"
            owners.append(owner := entry["detail"] if entry["action"] == "transfer" else entry["operator"])
        if owner != session["owner"]:
            yield f"the owner is {session['owner']}, but the audit trail leads to {owner}"
        if [it["operator"] for it in race if it["status"] == 200] != owners[:1]:
            yield f"the race ended {[(it['operator'], it['status']) for it in race]}, and {owners[:1]} won"
        if any(it["status"] not in (200, 409) or [it["owner"]] != owners[:1] for it in race):
            yield "a racer was not told who won"
        replies = [it for it in commands if it["action"] == "messages"]
        accepted = sorted((it["operator"], it["text"]) for it in replies if it["status"] == 201)
        stored = [(it["operator"], it["text"]) for it in session["messages"] if it["author"] == "operator"]
        if sorted(stored) != accepted:
            yield f"the replies {accepted} were accepted, and {stored} are stored"
        # Each owner in turn replies once, while the others try to.
        if [operator for operator, _ in stored] != list(dict.fromkeys(owners))[: len(stored)]:
            yield f"{stored} were written under the owners {owners}"


@of_each_person("The bot decides nothing after a takeover")
def bot_silenced(evidence, case):
    for session in (session for session in case.sessions if session["owner"]):
        won = [it for it in case.person["commands"] if (it["session"], it["status"]) == (session["id"], 200)]
        known_at = min((command["end"] for command in won), default=float("inf"))
        written_later = {line["text"] for line in case.lines if line["posted"] > known_at}
        is_over, late = False, []
        for message in session["messages"]:
            is_over = is_over or message["author"] == "operator" or message["text"] in written_later
            if message["author"] != "bot":
                continue
            if is_over or message["at"] > _taken_at(session):
                yield f"{message['id']} was decided after the takeover"
            late += [send for send in case.carried.get(message["id"], []) if send["at"] > known_at]
        # One send may have been claimed just before.
        if len([send for send in late if not _was_frozen(evidence, send)]) > 1:
            yield f"{len(late)} bot messages were sent after the takeover"


@of_the_run("Every pending handoff is notified and renotified")
def renotified(evidence, cases):
    mails = Counter(re.search(r"/sessions/([\w-]+)", mail["text"])[1] for mail in evidence["team_mails"])
    standings = {workflow["id"]: workflow.get("standing") or {} for workflow in evidence["workflows"]}
    for session in (it for it in evidence["sessions"] if it["state"] == "HANDOFF_PENDING" and not it["team"]):
        standing = standings.get(session["workflow_id"], {})
        owed = standing.get("notifications", session["notifications"])
        if mails[session["id"]] < max(owed, 2):
            yield f"{session['id']} counts {owed} notifications, and {mails[session['id']]} were mailed"
        if (standing.get("deadline") or {}).get("kind") != "renotify":
            yield f"{session['id']} has no next reminder"


@of_each_person("No unpaired sender is let in")
def gate_holds(evidence, case):
    person = case.person
    since, until = person["typed_code"] or float("inf"), person["revoked"] or float("inf")
    for session in (session for session in case.sessions if session["id_context"] == "interno"):
        if session["created_at"] < since or any(message["at"] > until for message in session["messages"]):
            yield f"{session['id']} served someone who was not paired"
        if person["revoked"] and session["state"] in OPEN:
            yield f"{session['id']} outlived its user's access"
    if any(evidence["settings"]["secret"] in send["text"] and send["at"] < since for send in case.sends):
        yield "was told what only members may know"
    # A line that they sign is one that they write unpaired.
    hidden = [f"Sou {case.name}", *(f"{code[:3]} ?{code[3:]}" for code in person["codes"])]
    if person["context"] == "interno":
        texts = "\n".join([*evidence["model_calls"], *(message["text"] for message in case.messages)])
        for pattern in hidden:
            if re.search(rf"(?<![\w.]){pattern}\b", texts):
                yield f"{pattern!r} reached a model or a transcript"


@of_each_person("The CRM hears of every change of state, in order")
def crm_told(evidence, case):
    for session in case.sessions:
        events = {it["id"]: it for it in evidence["events"] if it["session_id"] == session["id"]}.values()
        if (numbers := [event["sequence"] for event in events]) != list(range(1, len(events) + 1)):
            yield f"the events of {session['id']} came as {numbers}"
        told = [event["data"]["to"] for event in events if event["type"] == "session.state_changed"]
        walked = [
            state for state, _ in groupby([*(it["to"] for it in session["transitions"]), session["state"]])
        ]
        if told != walked:
            yield f"{session['id']} walked {walked}, and the CRM heard {told}"
        if session["crm_ids"] != case.person["crm_ids"]:
            yield f"{session['id']} holds the CRM ids {session['crm_ids']}"


@of_the_run("No workflow is stuck")
def not_stuck(evidence, cases):
    yield from (f"a run of {id} did not end well" for id in evidence["failed_runs"])
    running = {it["id"]: it for it in evidence["workflows"] if it["status"] == "RUNNING"}
    for id, workflow in running.items():
        standing = workflow.get("standing")
        if workflow["kind"] == "EventDelivery":
            yield f"{id} is still delivering"
        elif workflow["kind"] != "Conversation":
            continue
        elif not standing:
            yield f"{id} answers no query"
        elif standing["waiting_messages"] or standing["pending_jobs"]:
            yield f"{id} still has work: {standing}"
        elif not standing["deadline"] or standing["deadline"]["at"] < workflow["at"] - OVERDUE:
            yield f"{id} waits for nothing: {standing}"
    for session in (session for session in evidence["sessions"] if session["state"] in OPEN):
        standing = running.get(session["workflow_id"], {}).get("standing") or {}
        if (standing.get("session_id"), standing.get("state")) != (session["id"], session["state"]):
            yield f"{session['id']} is {session['state']}, but its workflow has {standing}"


@of_the_run("No outage is taken for a bug")
def no_bugs(evidence, cases):
    yield from (f"logged: {line[:300]}" for line in evidence["bugs"])
    yield from (f"parked: {parked['cause']}" for parked in evidence["parked"])
    yield from (f"a provider refused a request: {what}" for what in evidence["bad_requests"])
    yield from (f"{it['id']} hit an error" for it in evidence["sessions"] if it["handoff_reason"] == "error")
    for command in (command for case in cases for command in case.person["commands"]):
        if command["status"] >= 500:
            yield f"a {command['action']} got {command['status']}"


def given_up(evidence, case):
    """The documented loss: after three sends of unknown fate a message stays `unknown`, with an alert."""
    has_alert = any("unanswered" in alert["detail"] for alert in evidence["alerts"])
    return [
        message
        for message in case.outgoing
        if has_alert and message["delivery"] == "unknown" and message["id"] not in case.carried
        if fault_near(evidence, message["at"], "provider", "store", "worker")
    ]


def _taken_at(session):
    return next((edge["at"] for edge in session["transitions"] if edge["to"] == "HUMAN"), float("inf"))


def _was_frozen(evidence, send):
    fault = fault_near(evidence, send["at"], "worker")
    return bool(fault and fault["mode"] == "pause" and fault["end"] <= send["at"])
