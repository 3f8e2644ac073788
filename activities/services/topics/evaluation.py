"""Says each labelled message to the bot, as the first of a new conversation."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from activities.adapters.knowledge.index import Index
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.topics.classifier import classifier_of
from activities.adapters.topics.messages import LabelledMessage, MessageSheet
from domain.conversation.jobs import MakeCall
from domain.errors import Invalid
from domain.knowledge.passages import passages
from domain.knowledge.results import SearchResult
from domain.languages import fold
from domain.messages import Sender
from domain.playbook.model import Playbook
from domain.playbook.simulation import Simulation
from domain.playbook.validation import unknown
from domain.steps.calls import CallResult
from domain.topics.guess import MOST_OFFERED
from domain.topics.measures import Trial

MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Evaluation:
    playbook: Playbook
    attempts: list[Trial]


def evaluate_messages(
    playbooks: Playbooks, context: str | None, sheet: MessageSheet, file: Path
) -> Evaluation:
    """With no `context`, the playbook is the one that has the sheet's labels."""
    bots = [_Bot(playbooks, playbook) for playbook in playbooks.all() if context in (None, playbook.id)]
    ids = [playbook.id for playbook in playbooks.all()]
    if not bots:
        cause = unknown("playbook", context, ids) if context else "there is no playbook (*.yaml)"
        raise Invalid("no_playbooks", f"{playbooks.folder}: {cause}")
    problems = {bot: [f"{file}:{line}: {cause}" for line, cause in bot.unknown_labels(sheet)] for bot in bots}
    fitting = [bot for bot in bots if not problems[bot]]
    if not fitting:
        raise Invalid("unknown_label", "\n".join(min(problems.values(), key=len)[:MOST_PROBLEMS]))
    if len(fitting) > 1:
        raise Invalid("which_playbook", f"Say which playbook with --context: {', '.join(ids)}.")
    return Evaluation(fitting[0].playbook, [fitting[0].attempt(message, sheet) for message in sheet.messages])


class _Bot:
    def __init__(self, playbooks: Playbooks, playbook: Playbook) -> None:
        self.playbook = playbook
        known = passages(playbooks.documents(playbook.id))
        self._index = Index(known, playbook.language, playbook.synonyms)
        # Each label by the ways in which a sheet may write it.
        self._topics = {_key(topic.title): topic.id for topic in playbook.offered}
        self._topics |= {_key(topic.id): topic.id for topic in playbook.offered}
        self._headings = {
            _key(name): passage.headings[-1]
            for passage in known
            for name in filter(None, (passage.row, passage.section, passage.headings[-1]))
            if passage.headings[1:]
        }

    def unknown_labels(self, sheet: MessageSheet) -> list[tuple[int, str]]:
        """Each once, with the first line that has it."""
        found: dict[str, int] = {}
        for message in sheet.messages:
            if message.topic and _key(message.topic) not in self._topics:
                found.setdefault(
                    unknown("topic", message.topic, dict.fromkeys(self._topics.values())), message.line
                )
            if message.heading and _key(message.heading) not in self._headings:
                found.setdefault(
                    f"no document of '{self.playbook.id}' has the heading '{message.heading}'", message.line
                )
        return [(line, cause) for cause, line in found.items()]

    def attempt(self, message: LabelledMessage, sheet: MessageSheet) -> Trial:
        results: list[SearchResult] = []

        def search(question: str) -> SearchResult:
            results.append(self._index.search(question))
            return results[-1]

        playbook, now = self.playbook, datetime.now(self.playbook.zone)
        simulation = Simulation(playbook, now, classifier_of(playbook), search, _call_nothing, Sender())
        simulation.say(message.text)
        played, progress = simulation.played, simulation.session.progress if simulation.session else None
        said = (result.best for result in results if result.best and result.best.text in played.reply)
        # A sheet says nothing of the kind of label that it has no column for.
        passage = next((found.heading for found in said), None) if "heading" in sheet.columns else None
        topic = progress.topic if progress and "topic" in sheet.columns else None
        choices = played.choices if len(played.choices) <= MOST_OFFERED else []
        offered = [self._topics.get(_key(choice)) or self._headings.get(_key(choice)) for choice in choices]
        return Trial(
            line=message.line,
            text=message.text,
            expected=self._topics.get(_key(message.topic)) or self._headings.get(_key(message.heading)),
            given=tuple(label for label in (topic, passage) if label is not None),
            offered=tuple(filter(None, [progress.subject if progress else None, *offered])),
            passage=passage,
        )


def _key(label: str) -> str:
    return " ".join(fold(label).split())


def _call_nothing(job: MakeCall) -> CallResult:
    """The topic is known by the time that it calls a system, and no request may go out."""
    return job.call.result(job.session_id, "failed")
