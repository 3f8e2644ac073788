"""`prosa init`."""

import shlex
from pathlib import Path
from typing import Literal

from domain.errors import Conflict, Invalid
from domain.playbook.model import Language, Playbook
from domain.playbook.script import Script
from starters.cli.playbook.schema import schema_text

SCAFFOLD = Path(__file__).parents[2] / "scaffold"
EXAMPLES = Path(__file__).parents[2] / "examples"


def init(
    folder: Path | None = None,
    /,
    *,
    language: Language = "pt-BR",
    example: Literal["clinica", "provedor"] | None = None,
) -> None:
    """Start a playbook folder: a playbook, its knowledge, a script, and schemas for your editor.

    Parameters
    ----------
    folder
        Where to write. No file there is overwritten. Defaults to the example's name, or to `playbooks`.
    language
        The language that the assistant speaks.
    example
        Write a whole business instead, in Portuguese, with a small system for it to call: a clinic that
        books, or an internet provider.
    """
    if example and language != "pt-BR":
        raise Invalid("no_such_example", "The examples are in Portuguese. Leave out --language.")
    folder, source = (
        folder or Path(example or "playbooks"),
        EXAMPLES / example if example else SCAFFOLD / language,
    )
    files = {path.name: path.read_text(encoding="utf-8") for path in sorted(source.glob("*.*"))}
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
    if example:
        print("\n`prosa dev` also starts the example's system, which knows the CPF 529.982.247-25.")
