"""Where the customers' files are, whichever folder a command is run from.

A relative PROSA_MEDIA_URL counts from the worker's folder, so a worker notes the full path beside the store.
"""

import os
from pathlib import Path

from activities.adapters.backup import new_file
from activities.adapters.table.backends import sqlite_path
from activities.config import Config


def _note(config: Config) -> Path | None:
    store, url = sqlite_path(config.store_url), config.media_url
    return Path(f"{store}.media") if store and not url.startswith(("s3://", "/")) else None


def note_media_folder(config: Config) -> None:
    if (note := _note(config)) and media_folder(config) != (folder := Path(config.media_url).resolve()):
        with new_file(note) as out:
            out.write(bytes(folder))


def media_folder(config: Config) -> Path | None:
    """None if they are in a bucket."""
    if (note := _note(config)) and note.exists():
        return Path(os.fsdecode(note.read_bytes()))
    return None if config.media_url.startswith("s3://") else Path(config.media_url)
