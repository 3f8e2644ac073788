"""Ways to forge the evidence of a good run into that of a bad one."""

from tests.chaos.cases import cases_of

# For each, words from the title of the rule that must break, and from what that rule must say.
PLANTS = {}


def breaks(rule, words):
    def register(plant):
        PLANTS[plant] = rule, words
        return plant

    return register


class Plot:
    """Each script's conversation on Meta, with no fault left to excuse anything."""

    def __init__(self, evidence):
        self.evidence = evidence
        evidence["faults"], evidence["alerts"] = [], []
        cases = {(it.person["script"], it.person["channel"]): it for it in cases_of(evidence) if it.name}
        self.lead, self.served = cases["lead", "meta"], cases["served", "meta"]
        self.stranger, self.member = cases["stranger", "meta"], cases["member", "meta"]
        self.booker, self.visitor = cases["books", "meta"], cases["attaches", "web"]
        self.on_evolution, self.at_evolutions_gate = (
            cases["lead", "evolution"],
            cases["stranger", "evolution"],
        )
        self.waiting, self.taken = self.lead.sessions[0], self.served.sessions[0]
        self.workflow = next(it for it in evidence["workflows"] if it["id"] == self.waiting["workflow_id"])

    def drop(self, kind, unwanted):
        self.evidence[kind] = [it for it in self.evidence[kind] if not unwanted(it)]

    def sends(self, position, case=None):
        case = case or self.lead
        return case.carried[case.outgoing[position]["id"] if case.outgoing else f"gate {position}"]

    def commands(self, action, status):
        return [
            it for it in self.served.person["commands"] if (it["action"], it["status"]) == (action, status)
        ]


def repeat(plot, case=None, *, wait=None, reported=None, target="provider"):
    """By default inside the window: the answer was lost in a fault, and no webhook came in time."""
    first, *later = plot.sends(0, case)
    plot.drop("sends", lambda send: send in later)
    again = dict(first)
    first["at"] -= wait or plot.evidence["settings"]["settle"] + 1
    first |= {"answer_lost": True, "reported": reported and first["at"] + reported}
    others = {id(send) for it in cases_of(plot.evidence) for _, send in it.repeats}
    plot.drop("sends", lambda send: id(send) in others)
    plot.evidence["sends"].append(again)
    fault = {"target": target, "mode": "answer lost", "start": first["at"] - 1, "end": first["at"] + 1}
    plot.evidence["faults"].append(fault | {"struck": 1})


@breaks("stored exactly once", "was lost")
def lost_message(plot):
    del plot.waiting["messages"][2]


@breaks("stored exactly once", "more often")
def message_stored_twice(plot):
    plot.waiting["messages"].append(plot.waiting["messages"][0])


@breaks("stored exactly once", "the form holds")
def lost_field(plot):
    del plot.waiting["fields"]["pontos"]


@breaks("is answered", "has no answer")
def lost_answer(plot):
    del plot.waiting["messages"][3]


@breaks("is answered", "answers nothing")
def answered_twice(plot):
    plot.waiting["messages"].append(plot.waiting["messages"][-1] | {"id": "another"})


@breaks("is answered", "more was sent")
def send_that_was_never_stored(plot):
    plot.evidence["sends"].append(plot.sends(0)[0] | {"reference": "another/0/1"})


@breaks("is answered", "waited")
def silent_gate(plot):
    plot.stranger.person["stalled"] = "waited in vain"


@breaks("reaches the provider", "with 0 sends")
def lost_send(plot):
    plot.drop("sends", lambda send: send in plot.sends(1))


@breaks("reaches the provider", "with 0 sends")
def lost_send_on_evolution(plot):
    plot.drop("sends", lambda send: send in plot.sends(1, plot.on_evolution))


@breaks("reaches the provider", "is cancelled")
def cancelled_with_no_takeover(plot):
    plot.drop("sends", lambda send: send in plot.sends(1))
    plot.lead.outgoing[1]["delivery"] = "cancelled"


@breaks("reaches the provider", "marked cancelled")
def cancelled_yet_sent(plot):
    plot.served.outgoing[0]["delivery"] = "cancelled"


@breaks("reaches the provider", "overtook")
def sends_out_of_order(plot):
    plot.sends(1)[0]["at"] = plot.sends(0)[0]["at"] - 1


@breaks("repeated", "and again")
def repeat_with_no_fault_to_blame(plot):
    repeat(plot, target="smtp")


@breaks("repeated", "and again")
def repeat_without_waiting(plot):
    repeat(plot, plot.on_evolution, wait=1)


@breaks("repeated", "and again")
def repeat_in_spite_of_the_webhook(plot):
    repeat(plot, reported=1)


@breaks("repeated", " times")
def fourth_send(plot):
    plot.evidence["sends"] += [plot.sends(0)[0]] * 3


@breaks("legal edges", "NEW → QUALIFYING")
def illegal_edge(plot):
    plot.waiting["transitions"][0]["to"] = "QUALIFYING"


@breaks("legal edges", "its edges lead to")
def state_changed_with_no_edge(plot):
    plot.waiting["state"] = "CLOSED"


@breaks("one open session", "open together")
def two_open_sessions(plot):
    plot.taken["closed_at"] = plot.served.sessions[1]["created_at"] + 1


@breaks("one open session", "two conversations")
def contact_split_in_two(plot):
    plot.taken["workflow_id"] = "vendas:another"


@breaks("one owner", "the race ended")
def two_winners(plot):
    plot.commands("takeover", 409)[0]["status"] = 200


@breaks("one owner", "not told who won")
def loser_misinformed(plot):
    plot.commands("takeover", 409)[0]["owner"] = "nobody"


@breaks("one owner", "while the owner was")
def second_takeover(plot):
    plot.taken["audit"].insert(1, plot.taken["audit"][0] | {"operator": "eva"})


@breaks("one owner", "the audit trail leads to")
def owner_changed_unseen(plot):
    plot.taken["owner"] = "eva"


@breaks("one owner", "were accepted")
def reply_stored_twice(plot):
    plot.taken["messages"].append(plot.taken["messages"][-1])


@breaks("one owner", "under the owners")
def reply_by_another(plot):
    plot.taken["messages"][-1]["operator"] = "eva"


@breaks("after a takeover", "was decided")
def bot_speaks_after_the_operator(plot):
    plot.taken["messages"].append(plot.taken["messages"][1])


@breaks("after a takeover", "was decided")
def bot_decides_after_the_edge(plot):
    plot.taken["messages"][1]["at"] = plot.taken["closed_at"]


@breaks("after a takeover", "were sent after")
def bot_goes_on_sending(plot):
    late = plot.commands("takeover", 200)[0]["end"] + 1
    plot.evidence["sends"] += [plot.sends(0, plot.served)[0] | {"at": late + n} for n in range(2)]


@breaks("renotified", "1 were mailed")
def notified_only_once(plot):
    first = next(mail for mail in plot.evidence["team_mails"] if plot.waiting["id"] in mail["text"])
    plot.drop("team_mails", lambda mail: plot.waiting["id"] in mail["text"] and mail is not first)


@breaks("renotified", "no next reminder")
def reminders_stopped(plot):
    plot.workflow["standing"]["deadline"] = None


@breaks("unpaired", "was not paired")
def stranger_given_a_session(plot):
    contact = plot.waiting["contact"] | {"channel_id": plot.stranger.person["addresses"][1]}
    plot.waiting |= {"id_context": "interno", "contact": contact}


@breaks("unpaired", "was not paired")
def served_after_access_ended(plot):
    plot.waiting["id_context"] = "interno"
    plot.lead.person |= {"typed_code": 1, "revoked": plot.waiting["messages"][0]["at"]}


@breaks("unpaired", "outlived")
def session_outlives_access(plot):
    plot.waiting["id_context"] = "interno"
    plot.lead.person |= {"typed_code": 1, "revoked": plot.workflow["at"]}


@breaks("unpaired", "only members")
def stranger_told_the_secret(plot):
    plot.stranger.sends[0]["text"] = plot.evidence["settings"]["secret"]


@breaks("unpaired", "reached a model")
def stranger_reaches_the_model(plot):
    plot.evidence["model_calls"].append(plot.stranger.lines[0]["text"])


@breaks("unpaired", "reached a model")
def code_reaches_the_model(plot):
    plot.member.person["codes"].append("048213")
    plot.evidence["model_calls"].append("código: 048 213")


@breaks("CRM", "came as")
def events_out_of_order(plot):
    plot.evidence["events"].reverse()


@breaks("CRM", "the CRM heard")
def last_events_lost(plot):
    plot.drop("events", lambda event: event["sequence"] > 2)


@breaks("CRM", "CRM ids")
def crm_ids_lost(plot):
    plot.waiting["crm_ids"] = {}


@breaks("stuck", "answers no query")
def workflow_that_cannot_replay(plot):
    del plot.workflow["standing"]


@breaks("stuck", "still has work")
def queue_never_drained(plot):
    plot.workflow["standing"]["waiting_messages"] = 1


@breaks("stuck", "waits for nothing")
def timer_that_never_fired(plot):
    plot.workflow["standing"]["deadline"]["at"] = plot.workflow["at"] - 60


@breaks("stuck", "its workflow has")
def open_session_with_no_workflow(plot):
    plot.workflow["status"] = "COMPLETED"


@breaks("stuck", "did not end well")
def failed_run(plot):
    plot.evidence["failed_runs"].append(plot.workflow["id"])


@breaks("stuck", "still delivering")
def delivery_that_never_ends(plot):
    plot.evidence["workflows"].append({"id": "events:x", "kind": "EventDelivery", "status": "RUNNING"})


@breaks("for a bug", "hit an error")
def apology_for_an_outage(plot):
    plot.waiting["handoff_reason"] = "error"


@breaks("for a bug", "got 500")
def server_error(plot):
    plot.commands("takeover", 409)[0]["status"] = 500


@breaks("for a bug", "parked")
def parked_message(plot):
    plot.evidence["parked"].append({"cause": "This turn could not be stored."})


@breaks("scheduled message", "and not sent")
def scheduled_message_never_sent(plot):
    next(it for it in plot.evidence["outreach"] if it["topic"])["status"] = "scheduled"


@breaks("scheduled message", "with 2 messages")
def scheduled_message_sent_twice(plot):
    session = next(it for it in plot.evidence["sessions"] if it["topic"] and "avisos" in it["id_context"])
    session["messages"].append(session["messages"][0])


def _book(plot, *ids, told):
    """The booker confirmed once, has these bookings, was last told this, and was not handed off."""
    plot.booker.lines[-1]["text"], plot.booker.sessions[-1]["state"] = "sim", "CLOSED"
    plot.evidence["bookings"] = [{"id": id, "cpf": plot.booker.person["cpf"]} for id in ids]
    plot.booker.outgoing[-1]["text"] = told


@breaks("books once", "2 bookings")
def booked_twice(plot):
    _book(plot, 1, 2, told="Marcado! Protocolo 2.")


@breaks("books once", "not theirs")
def success_with_no_booking(plot):
    _book(plot, told="Marcado! Protocolo 1.")


@breaks("books once", "neither they nor an operator")
def booked_and_told_no(plot):
    _book(plot, 1, told="Esse horário acabou de ser ocupado.")


@breaks("books once", "neither told so")
def confirmation_dropped(plot):
    _book(plot, told="Até mais!")


@breaks("file is kept", "an operator opens")
def file_cut_short(plot):
    next(it for it in plot.visitor.messages if it["media"])["file"] = "JPEG"


@breaks("its own turn", "the transcript has")
def answer_of_another_turn(plot):
    plot.visitor.lines[1]["reply"] = plot.visitor.lines[0]["reply"]


@breaks("Assignment", "over a capacity")
def assigned_past_capacity(plot):
    plot.evidence["settings"]["members"] = {"dora": 0}
    session = next(it for it in plot.evidence["sessions"] if it["team"])
    session["audit"] = [{"action": "takeover", "operator": "dora", "at": 0, "detail": "assigned"}]
