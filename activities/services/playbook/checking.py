"""Plays a folder's scripts against its playbooks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from activities.adapters.knowledge.index import Index
from activities.adapters.playbook.files import BrokenFiles, YamlFile
from activities.adapters.playbook.folder import Playbooks, yaml_files
from domain.dialogue.policy.decide import Found
from domain.errors import ProsaError
from domain.knowledge.passages import passages
from domain.playbook.model import Playbook
from domain.playbook.script import Script, ScriptedConversation
from domain.playbook.simulation import Edge, Simulation
from domain.playbook.validation import unknown


@dataclass
class ScriptResult:
    """How one conversation went. It stops at the first turn that goes wrong."""

    playbook: str
    name: str
    # Who spoke, and what they said.
    transcript: list[tuple[str, str]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    edges: set[Edge] = field(default_factory=set)


def play_scripts(playbooks: Playbooks) -> list[ScriptResult]:
    @cache
    def index(playbook: Playbook) -> Index:
        return Index(passages(playbooks.documents(playbook.id)), playbook.language)

    def finder(playbook: Playbook) -> Callable[[str], list[Found]]:
        def find(question: str) -> list[Found]:
            hits = index(playbook).search(question)
            return [Found(text=hit.passage.text, source=hit.passage.source) for hit in hits]

        return find

    return [
        _play(playbook, conversation, finder(playbook), file, position)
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


def _play(
    playbook: Playbook,
    conversation: ScriptedConversation,
    find: Callable[[str], list[Found]],
    file: YamlFile,
    position: int,
) -> ScriptResult:
    simulation = Simulation(playbook, conversation.now.replace(tzinfo=playbook.zone), find)
    played = ScriptResult(playbook.id, conversation.name, edges=simulation.edges)
    for turn, step in enumerate(conversation.turns):
        played.transcript.append(
            ("operator", step.operator) if step.operator else ("user", step.user or f"[{step.file}]")
        )
        try:
            answer = (
                simulation.operate(step.operator)
                if step.operator
                else simulation.say(step.user or "", step.file)
            )
        except ProsaError as refusal:
            unmet = [("operator", refusal.detail)]
        else:
            played.transcript += [("bot", answer.reply)] if answer.reply else []
            assert simulation.session
            unmet = list(step.unmet(simulation.session, answer))
        for key, cause in unmet:
            place = ("conversations", position, "turns", turn, key)
            played.problems.append(file.problem(place, f"turn {turn + 1}: {cause}"))
        if unmet:
            break
    return played
