"""`prosa backup` and `prosa restore`."""

import asyncio
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from activities.adapters import backup as archive
from activities.adapters.table.backends import sqlite_path
from domain.errors import Invalid
from starters.cli.operations.resume import resume_all
from starters.media_folder import media_folder
from starters.settings import Settings, production_settings

File = Annotated[Path, Parameter(allow_leading_hyphen=True)]
PIPE = Path("-")


def backup(file: File, /) -> None:
    """Write the SQLite store and customers' files to one archive. Prosa may keep running.

    Parameters
    ----------
    file
        The .tar.gz file to create, or - for standard output.
    """
    store, media = _places(Settings())
    if file == PIPE and sys.stdout.isatty():
        raise Invalid("bad_backup", "An archive is not text. Name a file, or redirect the output.")
    with (
        archive.explained(),
        nullcontext(sys.stdout.buffer) if file == PIPE else archive.new_file(file) as out,
    ):
        files = archive.pack(store, media, out)
    print(f"Backed up the store. Customers' files: {files}", file=sys.stderr)


def restore(file: File, /) -> None:
    """Put a backup where the settings point, which must hold no store yet, and resume its conversations.

    People who were erased since the backup are erased again, by the log that is kept with the files.

    Parameters
    ----------
    file
        What `prosa backup` wrote, or - for standard input.
    """
    store, media = _places(settings := production_settings(api=False))
    with archive.explained(), nullcontext(sys.stdin.buffer) if file == PIPE else file.open("rb") as source:
        files = archive.unpack(source, store, media)
    print(f"Restored the store. Customers' files: {files}")
    print("Resuming its conversations. If this fails, mend the cause and run `prosa resume`.", flush=True)
    asyncio.run(resume_all(settings))


def _places(settings: Settings) -> tuple[Path, Path | None]:
    if not (store := sqlite_path(settings.store_url)):
        raise Invalid(
            "not_sqlite",
            "This needs PROSA_STORE_URL=sqlite:///PATH. For DynamoDB use point-in-time recovery; "
            "for `prosa dev`, stop it and copy its data folder.",
        )
    return store, media_folder(settings)
