"""Plays a folder's scripts against its playbooks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from textwrap import shorten

from activities.adapters.knowledge.index import Index
from activities.adapters.playbook.files import BrokenFiles, YamlFile
from activities.adapters.playbook.folder import Playbooks, yaml_files
from activities.adapters.topics.classifier import classifier_of
from domain.conversation.jobs import MakeCall
from domain.errors import Invalid, ProsaError
from domain.knowledge.passages import passages
from domain.knowledge.results import SearchResult
from domain.messages import Media, Sender
from domain.playbook.actions import CallingStep
from domain.playbook.expectations import described
from domain.playbook.model import Playbook
from domain.playbook.references import placed_steps
from domain.playbook.script import Script, ScriptedConversation, ScriptedTurn, Stubbed
from domain.playbook.simulation import Edge, Played, Simulation
from domain.playbook.step import Step
from domain.playbook.validation import unknown
from domain.steps.calls import Call, CallOutcome, CallResult
from domain.steps.course import stops_of


@dataclass
class ScriptResult:
    """How one conversation went. It stops at the first turn that goes wrong."""

    playbook: str
    name: str
    # Who spoke, and what they said.
    transcript: list[tuple[str, str]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    edges: set[Edge] = field(default_factory=set)
    steps: set[tuple[str | None, str]] = field(default_factory=set)


def play_scripts(playbooks: Playbooks) -> list[ScriptResult]:
    @cache
    def index(playbook: Playbook) -> Index:
        return Index(passages(playbooks.documents(playbook.id)), playbook.language, playbook.synonyms)

    return [
        _play(playbook, conversation, index(playbook).search, file, position)
        for file, script, playbook in _read_scripts(playbooks)
        for position, conversation in enumerate(script.conversations)
    ]


def _read_scripts(playbooks: Playbooks) -> list[tuple[YamlFile, Script, Playbook]]:
    scripts, problems = [], list[str]()
    for file in map(YamlFile, yaml_files(playbooks.folder, scripts=True)):
        try:
            script = file.read(Script)
        except BrokenFiles as error:
            problems += error.problems
            continue
        if playbook := playbooks.get(script.playbook):
            scripts.append((file, script, playbook))
        else:
            ids = (known.id for known in playbooks.all())
            problems.append(file.problem(["playbook"], unknown("playbook", script.playbook, ids)))
    if problems:
        raise BrokenFiles(*problems)
    return scripts


class _Stubs:
    """Answers calls as the script says. Nothing goes out, and no function of the playbook's is run."""

    def __init__(self, conversation: ScriptedConversation) -> None:
        self._conversation = conversation
        # The turns so far, the latest first.
        self.turns: list[ScriptedTurn] = []

    def __call__(self, job: MakeCall) -> CallResult:
        call = job.call
        if call.kind == "fault":
            raise Invalid("step_failed", f"the step {call.step} failed: {call.text}")
        for stubbed in (self.turns[0], self._conversation, *self.turns):
            if call.step in stubbed.fails:
                return call.result(job.session_id, "failed")
            if call.step in stubbed.results:
                value = stubbed.results[call.step]
                outcome: CallOutcome = "refused" if value is None and call.kind == "http" else "ok"
                return call.result(job.session_id, outcome).model_copy(update={"value": value})
        if call.kind == "file":
            file = Media(kind="document", path=call.text)
            return call.result(job.session_id, "ok").model_copy(update={"file": file})
        raise Invalid(
            "no_result", f"'{call.step}' was called: give it a result, as in results: {{{call.step}: …}}"
        )


def _play(
    playbook: Playbook,
    conversation: ScriptedConversation,
    find: Callable[[str], SearchResult],
    file: YamlFile,
    position: int,
) -> ScriptResult:
    stubs, now = _Stubs(conversation), conversation.now.replace(tzinfo=playbook.zone)
    simulation = Simulation(
        playbook, now, classifier_of(playbook), find, stubs, Sender(**conversation.contact.model_dump())
    )
    result = ScriptResult(playbook.id, conversation.name, edges=simulation.edges, steps=simulation.steps)
    at, calls = ("conversations", position), list[Call]()
    result.problems += (file.problem((*at, key), it) for key, it in _unknown_steps(playbook, conversation))
    for number, turn in enumerate(conversation.turns):
        if result.problems:
            break
        stubs.turns.insert(0, turn)
        for key, cause in [*_unknown_steps(playbook, turn)] or _play_turn(playbook, simulation, turn, result):
            result.problems.append(file.problem((*at, "turns", number, key), f"turn {number + 1}: {cause}"))
        calls += simulation.played.calls
    if not result.problems:
        result.problems += (file.problem((*at, key), it) for key, it in conversation.unmet_calls(calls))
    return result


def _play_turn(
    playbook: Playbook, simulation: Simulation, turn: ScriptedTurn, result: ScriptResult
) -> list[tuple[str, str]]:
    played = simulation.played = Played()
    try:
        if turn.operator:
            result.transcript.append(("operator", turn.operator))
            simulation.operate(turn.operator)
        elif turn.open:
            result.transcript.append(("open", turn.open))
            simulation.open(turn.open, turn.given)
        else:
            result.transcript.append(("user", turn.user or f"[{turn.file}]"))
            simulation.say(turn.user or "", turn.file)
    except ProsaError as refusal:
        return [("operator", refusal.detail)]
    finally:
        result.transcript += [("call", described(call)) for call in played.calls]
        result.transcript += [("bot", played.reply)] if played.reply else []
    assert simulation.session
    return list(turn.unmet(simulation.session, played, playbook.zone))


def _unknown_steps(playbook: Playbook, stubbed: Stubbed) -> Iterator[tuple[str, str]]:
    steps = (step for topic in playbook.topics for step in (*topic.questions, *topic.on_confirm))
    calling = list(dict.fromkeys(step.id for step in steps if isinstance(step, CallingStep)))
    for key, ids in (("results", stubbed.results), ("fails", stubbed.fails)):
        yield from ((key, unknown("call", id, calling)) for id in ids if id not in calling)


def unreached_steps(playbooks: Playbooks, playbook: Playbook, results: list[ScriptResult]) -> list[str]:
    """Each with its file and line. One that several topics share is reached if any of them reaches it."""
    taken, file = {step for result in results for step in result.steps}, playbooks.file_of(playbook)
    is_reached: dict[str, bool] = {}
    for topic in playbook.topics:
        for (place, step), stop in zip(
            placed_steps(playbook, topic), stops_of(playbook, topic.id), strict=True
        ):
            line = file.problem(place, step.name or _gist(step))
            is_reached[line] = is_reached.get(line, False) or (topic.id, stop.key) in taken
    return [line for line, reached in is_reached.items() if not reached]


def _gist(step: Step) -> str:
    keys = ("say", "file", "remind", "cancel_reminder", "retry", "end")
    key = next(key for key in keys if getattr(step, key, None))
    return f"{key}: {shorten(getattr(step, key), 70, placeholder='…')}"
