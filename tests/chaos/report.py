"""The figures of some runs, as a Markdown table."""

from collections import Counter

from tests.chaos.cases import cases_of, cause_of_repeat
from tests.chaos.checker import check, given_up
from tests.chaos.teams import tenures


def table(runs):
    columns = [_figures(evidence) for evidence in runs]
    rows = [["", *(evidence["store"] for evidence in runs)], ["---"] * (len(runs) + 1)]
    rows += [[name, *(str(column[name]) for column in columns)] for name in columns[0]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _figures(evidence):
    cases, faults = cases_of(evidence), evidence["faults"]
    lines = [line for case in cases for line in case.lines]
    repeats = [cause_of_repeat(evidence, *pair) or "no fault" for case in cases for pair in case.repeats]
    confirmed = [it for it in cases if it.person.get("cpf") and it.lines[-1]["text"] == "sim"]
    struck = Counter()
    for fault in faults:
        struck[fault["target"]] += fault["struck"] or 0
    return {
        "Seed": evidence["seed"],
        "Seconds": round(evidence["seconds"]),
        "Conversations": len(evidence["people"]),
        "Sessions": len(evidence["sessions"]),
        "Faults": _tally(Counter(fault["mode"] for fault in faults)),
        "Requests spoilt": _tally(+struck),
        "Messages acknowledged": sum(bool(line["acknowledged"]) for line in lines),
        "Redelivered on purpose": sum(line["deliveries"] - 1 for line in lines),
        "Pairings": sum(case.person["context"] == "interno" and bool(case.sessions) for case in cases),
        "Takeover races": sum(bool(case.person["commands"]) for case in cases),
        "Bookings confirmed, made": f"{len(confirmed)}, {len(evidence['bookings'])}",
        "Scheduled messages": len(evidence["outreach"]),
        "Assignments": sum(it.is_assigned for each in evidence["sessions"] for it in tenures(each)),
        "Files": sum(bool(case.person.get("file")) for case in cases),
        "Handoff mails": len(evidence["team_mails"]),
        "Model calls": len(evidence["model_calls"]),
        "CRM events taken": len(evidence["events"]),
        "of which repeats": len(evidence["events"]) - len({event["id"] for event in evidence["events"]}),
        "Sends": len(evidence["sends"]),
        "Repeated sends": _tally(Counter(repeats)),
        "Messages given up": sum(len(given_up(evidence, case)) for case in cases),
        "Violations": sum(map(len, check(evidence).values())),
    }


def _tally(counts):
    parts = ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))
    return f"{counts.total()} ({parts})" if counts else 0
