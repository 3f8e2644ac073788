"""What loads, and is probably not meant."""

from collections.abc import Iterator
from pathlib import Path

from activities.adapters.databases.engines import open_engine
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.topics.collisions import collisions
from domain.databases.tables import QueryFailed
from domain.errors import ProsaError
from domain.playbook.actions import QueryStep
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.playbook.references import Problem, placed_steps
from domain.playbook.step import Step
from domain.playbook.validation import Place, unknown
from domain.steps.expressions import expression

SECONDS_TO_PLAN = 5


def warnings_about(playbooks: Playbooks, playbook: Playbook) -> Iterator[str]:
    yield from map(str, collisions(playbook))
    placed = [it for topic in playbook.topics for it in placed_steps(playbook, topic)]
    steps = [step for _, step in placed]
    for topic in () if playbook.has_steps else playbook.topics:
        asked = set[str]()
        for question in playbook.fields_of(topic.id):
            for name in {".".join(name) for _, name in question.inputs()} - asked:
                yield f"'{question.id}' prints {{{name}}} as it is, since no earlier question has that id"
            asked.add(question.id)
    teams = {playbook.team_for(None), *(it.team for it in playbook.topics), *(it.team for it in steps)}
    for team in sorted(filter(None, teams - playbook.teams.keys())):
        yield f"the team '{team}' is not in `teams`, so its handoffs go to everyone"
    found = [*_vain_comparisons(playbook), *_failing_queries(playbook, placed, playbooks.folder)]
    yield from (playbooks.file_of(playbook).problem(*it) for it in found)


def _vain_comparisons(playbook: Playbook) -> Iterator[Problem]:
    for topic in playbook.topics:
        questions = {question.id: question for question in playbook.fields_of(topic.id)}
        for place, step in placed_steps(playbook, topic):
            for name, value in expression(step.when).comparisons if step.when else ():
                if name in questions and (cause := _mismatch(questions[name], value)):
                    yield (*place, "when"), cause


def _mismatch(question: Field, value: object) -> str | None:
    """Why no answer can be compared with `value`."""
    if question.options_from or value is None or value == "":
        return None
    if question.type == "boolean":
        advice = f"write `{question.id}` or `not {question.id}`"
        return f"'{question.id}' is true or false: {advice}" if isinstance(value, str) else None
    if question.type in ("integer", "number"):
        return (
            f"'{question.id}' is a number: write {value} with no quotes" if isinstance(value, str) else None
        )
    if not isinstance(value, str):
        return f"'{question.id}' is stored as text, and is compared with {value}, which is not in quotes"
    if question.options and value not in question.options:
        return unknown(f"option of {question.id}", value, question.options)
    return None


def _failing_queries(playbook: Playbook, placed: list[tuple[Place, Step]], folder: Path) -> Iterator[Problem]:
    """Queries on spreadsheets are planned and not run. Servers are left alone: a check calls nothing."""
    for name, database in playbook.databases.items():
        if not database.files:
            continue
        try:
            engine = open_engine(folder, database, playbook.language)
        except ProsaError as error:
            yield ("databases", name), error.detail
            continue
        for place, step in placed:
            if isinstance(step, QueryStep) and step.database == name:
                try:
                    engine.run(f"PREPARE planned AS {step.sql}", {}, SECONDS_TO_PLAN)
                except QueryFailed as failure:
                    yield (*place, "sql"), f"this query will fail: {failure.cause}"
