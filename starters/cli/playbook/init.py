"""`prosa init`."""

import shlex
from pathlib import Path

from domain.errors import Conflict, Invalid
from domain.playbook.model import Language, Playbook
from domain.playbook.script import Script
from starters.cli.playbook.schema import schema_text

SCAFFOLD = Path(__file__).parents[2] / "scaffold"


def init(folder: Path, /, *, language: Language = "pt-BR") -> None:
    """Start a playbook folder: a playbook, its knowledge, a script, and schemas for your editor.

    Parameters
    ----------
    folder
        Where to write. No file there is overwritten.
    language
        The language that the assistant speaks.
    """
    files = {path.name: path.read_text(encoding="utf-8") for path in sorted((SCAFFOLD / language).iterdir())}
    files |= {"playbook.schema.json": schema_text(Playbook), "script.schema.json": schema_text(Script)}
    if taken := [name for name in files if (folder / name).exists()]:
        raise Conflict("files_exist", f"{folder} already holds {', '.join(taken)}. Nothing was written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
            print("Wrote", folder / name)
    except OSError as error:
        raise Invalid("cannot_write", f"Cannot write to {folder}: {error.strerror}.") from None
    quoted = shlex.quote(str(folder))
    print(f"\nNext:\n  prosa check {quoted}\n  prosa dev --playbooks {quoted}")
