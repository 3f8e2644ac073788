"""Live options: the choices that `options_from` makes of a result."""

from collections import Counter
from typing import cast

from pydantic import JsonValue

from domain.fields.choice import Choice
from domain.steps.expressions import StepError, expression
from domain.steps.values import Values

MOST_OPTIONS = 100


def live_options(source: str, values: Values) -> list[Choice]:
    items = expression(source).value(values.known) or []
    if not isinstance(items, list | tuple):
        raise StepError(f"`options_from: {source}` gave no list")
    labels = dict(_choice(source, item, values) for item in items[:MOST_OPTIONS])
    # A tap gives only the label, so two options must not share one.
    seen, choices = Counter[str](), []
    for id, label in labels.items():
        seen[label.casefold()] += 1
        count = seen[label.casefold()]
        choices.append(Choice(id, label if count == 1 else f"{label} ({count})"))
    return choices


def _choice(source: str, item: object, values: Values) -> Choice:
    id = label = item
    if isinstance(item, dict) and "id" in item:
        # A row with no `label` is shown by its other columns.
        rest = {key: value for key, value in item.items() if key != "id"}
        id, label = item["id"], item.get("label") or rest or item["id"]
    elif isinstance(item, dict) and len(item) == 1:
        [id] = [label] = item.values()
    shown = " ".join(values.show(cast(JsonValue, label)).split()) if isinstance(id, str | int | float) else ""
    if not shown or isinstance(id, bool):
        raise StepError(f"`options_from: {source}` must give texts, or items with an `id` and a `label`")
    return Choice(id if isinstance(id, int) else str(id), shown)
