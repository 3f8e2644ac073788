"""`prosa evaluate` on a file of questions and their SQL: how often the model's query gives the same rows."""

import asyncio
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from activities.adapters.databases.engines import Engines
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.topics.messages import LabelledMessage
from activities.services.databases.inquiry import Inquiry, Try, listed_by
from activities.services.llm.models import Models
from domain.databases.prompt import WrittenQuery
from domain.databases.tables import QueryFailed, Rows
from domain.errors import Invalid, Unavailable
from domain.llm.prompts import Prompt
from starters.settings import Settings

VERDICTS = ("right", "wrong", "failed", "declined")


def evaluate_sql(folder: Path, cases: list[LabelledMessage], context: str | None) -> None:
    asyncio.run(score(Settings(), Playbooks(folder), cases, context))


async def score(
    settings: Settings, playbooks: Playbooks, cases: list[LabelledMessage], context: str | None
) -> None:
    if not settings.model:
        raise Invalid("no_model", "Scoring SQL needs a model. Set PROSA_MODEL.")
    inquiry, model = await _inquiry(settings, playbooks, context), await Models(settings).chat_model()
    # All of them first, so that a slip in the file costs no call.
    expected = [await _expected(inquiry, case) for case in cases]

    async def write(prompt: Prompt) -> WrittenQuery:
        async with asyncio.timeout(settings.model_timeout_seconds):
            return await model.fill(WrittenQuery, prompt, settings.model_max_tokens, lambda _: None)

    verdicts = Counter[str]()
    for case, rows in zip(cases, expected, strict=True):
        try:
            tries = await inquiry.ask(write, case.text, [], datetime.now(UTC))
            last = tries[-1] if tries else None
            verdict, detail = _verdict(last, rows), last.sql if last else ""
        except (Unavailable, TimeoutError) as error:
            verdict, detail = "failed", str(error) or "No reply within PROSA_MODEL_TIMEOUT_SECONDS"
        verdicts[verdict] += 1
        if verdict != "right":
            print(f"{verdict}, line {case.line}: {case.text}\n  {detail}".rstrip())
    print(f"{settings.model} on {len(cases)} questions:")
    for verdict in VERDICTS:
        print(f"  {verdict:<9}{verdicts[verdict]:>4}  {verdicts[verdict] / len(cases):.0%}")


async def _inquiry(settings: Settings, playbooks: Playbooks, context: str | None) -> Inquiry:
    fitting = [each for each in playbooks.all() if listed_by(each) and context in (None, each.id)]
    if len(fitting) != 1:
        raise Invalid("which_playbook", "Name one private playbook that has `databases`.")
    inquiry = Inquiry(Engines(settings, playbooks), fitting[0])
    for key in listed_by(fitting[0]):
        try:
            await inquiry.add(fitting[0], key, [])
        except QueryFailed as failure:
            raise Invalid("database_failed", f"The database {key} failed: {failure.cause}") from None
    return inquiry


async def _expected(inquiry: Inquiry, case: LabelledMessage) -> Rows | None:
    """None for a question that the tables cannot answer."""
    if not case.sql:
        return None
    tried = await inquiry.run(case.database, case.sql, case.text)
    if tried.failure:
        raise Invalid("bad_sql", f"The SQL on line {case.line} fails: {tried.failure.cause}.")
    return tried.rows


def _verdict(last: Try | None, expected: Rows | None) -> str:
    if not last:
        return "declined" if expected else "right"
    if not last.rows:
        return "failed"
    return "right" if expected and last.rows.holds(expected) else "wrong"
