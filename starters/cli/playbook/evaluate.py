"""`prosa evaluate`."""

import io
import sys
from pathlib import Path

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.topics.messages import read_messages
from activities.services.topics.evaluation import evaluate_messages
from domain.topics.measures import Measures, Trial, confusions
from domain.topics.measures import misses as misses_of

MOST_CONFUSIONS = 10


def evaluate(folder: Path, file: Path, /, *, context: str | None = None, misses: int = 40) -> None:
    """Measure how well a playbook understands labelled messages, with no server and no model.

    Parameters
    ----------
    folder
        The playbooks.
    file
        A CSV or XLSX with a `text` column, and the `topic` or the `heading` that is right for each text.
        An empty label means that none is. With an `sql` column instead, it scores the queries of PROSA_MODEL.
    context
        The playbook's id. By default, the one that has the file's labels.
    misses
        How many misses to list.
    """
    sheet = read_messages(file)
    if "sql" in sheet.columns:
        from starters.cli.playbook.evaluate_sql import evaluate_sql

        evaluate_sql(folder, sheet.messages, context)
        return
    evaluation = evaluate_messages(Playbooks(folder), context, sheet, file)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print(f"{evaluation.playbook.id}: {len(evaluation.attempts)} messages\n")
    _show_measures(Measures.of(evaluation.attempts))
    if confused := confusions(evaluation.attempts)[:MOST_CONFUSIONS]:
        print("\nMost confused (what was right → what came first)")
        for (expected, first), count in confused:
            print(f"  {count:>4}  {expected} → {first}")
    if missed := misses_of(evaluation.attempts):
        print(f"\nMisses ({len(missed)})")
        for attempt in missed[: max(misses, 0)]:
            print(f"  line {attempt.line}: {_on_one_line(attempt.text)}\n      {_fate(attempt)}")
        if len(missed) > misses:
            print(f"  For all of them, add --misses {len(missed)}.")


def _show_measures(measures: Measures) -> None:
    for name, (part, whole), meaning in (
        ("Right", measures.right, "labelled messages got their topic or passage at once"),
        ("Reach", measures.reach, "did so, or had it among three options at most"),
        ("Wrong", measures.wrong, "got another topic or passage"),
        ("Stray", measures.stray, "unlabelled messages got any"),
        ("Precision", measures.precision, "passages given were the right one"),
        ("Accuracy", measures.accuracy, "messages got what was right, or rightly nothing"),
    ):
        if whole:
            print(f"  {name:<10}{part / whole:>7.1%}  {part} of {whole} {meaning}")


def _on_one_line(text: str) -> str:
    return " ".join(text.split())[:120]


def _fate(attempt: Trial) -> str:
    expected = f"expected {attempt.expected or 'nothing'}"
    if attempt.given:
        return f"{expected}; got {' and '.join(label or 'a passage' for label in attempt.given)}"
    return (
        f"{expected}; offered {' | '.join(attempt.offered)}"
        if attempt.offered
        else f"{expected}; got nothing"
    )
