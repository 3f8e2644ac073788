"""A backup: a gzipped tar of the SQLite store, as `prosa.db`, and of the attachments, under `media/`."""

import gzip
import os
import shutil
import sqlite3
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from activities.adapters import erasure_log
from domain.errors import Conflict, Invalid, NotFound

STORE, MEDIA = "prosa.db", "media"


def _check_files(db: sqlite3.Connection, media: Path) -> None:
    """A folder that holds none of the files that the store names is the wrong folder."""
    # A message names its file's path before the copy is made, and still does if the copy fails.
    named = db.execute(
        "SELECT json_extract(data, '$.media.path') AS path "
        "FROM (SELECT json_extract(body, '$.data') AS data FROM items WHERE SK LIKE 'MSG#%') "
        "WHERE path IS NOT NULL "
        "AND json_extract(data, '$.media.source') IS NULL AND json_extract(data, '$.error') IS NULL"
    )
    is_missing = False
    for (path,) in named:
        if not (is_missing := not (media / path).is_file()):
            break
    if is_missing:
        raise NotFound(
            "no_media",
            f"The customers' files are not in {media.resolve()}. "
            "Set PROSA_MEDIA_URL to their folder's full path.",
        )


def pack(store: Path, media: Path | None, out: IO[bytes]) -> int:
    """Returns how many attachments it holds."""
    if not store.is_file():
        raise NotFound("no_store", f"There is no store at {store}. Check PROSA_STORE_URL.")
    files = 0
    with (
        tempfile.TemporaryDirectory(dir=store.parent) as scratch,
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=out) as zipped,
        tarfile.open(fileobj=zipped, mode="w|") as tar,
    ):
        # One moment of the store, taken while writers go on, and without the pages of deleted rows.
        with closing(sqlite3.connect(store)) as db:
            db.execute("VACUUM INTO ?", [str(copy := Path(scratch, STORE))])
        if media:
            with closing(sqlite3.connect(copy)) as db:
                _check_files(db, media)
        tar.add(copy, STORE)
        # After the store, so that every file that it names is there.
        for file in sorted(media.glob("*/[!.]*")) if media else []:
            with suppress(FileNotFoundError):
                tar.add(file, f"{MEDIA}/{file.parent.name}/{file.name}", recursive=False)
                files += file.parent.name != erasure_log.FOLDER
    return files


def unpack(source: IO[bytes], store: Path, media: Path | None) -> int:
    """Nothing is put in place until all of the archive has proved sound."""
    if found := [path for path in (store, Path(f"{store}-wal")) if path.exists()]:
        raise Conflict(
            "store_exists",
            f"{found[0]} exists. Stop Prosa, and move {store.name} and its -wal and -shm files away.",
        )
    store.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store.parent) as scratch:
        with gzip.GzipFile(fileobj=source) as zipped, tarfile.open(fileobj=zipped, mode="r|") as tar:
            tar.extractall(scratch, filter="data")
            # The checksum is at the very end.
            zipped.read()
        if not (copy := Path(scratch, STORE)).is_file():
            raise tarfile.ReadError(f"it holds no {STORE}")
        with closing(sqlite3.connect(copy)) as db:
            if (verdict := db.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
        files = list(Path(scratch, MEDIA).glob("*/*"))
        if files and not media:
            raise Invalid("bad_backup", "This backup holds files, so PROSA_MEDIA_URL must be a folder.")
        for file in files if media else []:
            (folder := Path(str(media), file.parent.name)).mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.move(file, folder / file.name)
        copy.chmod(0o600)
        copy.replace(store)
    return sum(file.parent.name != erasure_log.FOLDER for file in files)


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """For its owner only, and whole: a backup that fails leaves the one before it alone."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        (draft := Path(scratch, "draft")).touch(mode=0o600)
        with draft.open("wb") as out:
            yield out
            out.flush()
            os.fsync(out)
        draft.replace(path)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Invalid("bad_backup", f"This is not a whole backup of Prosa: {error}.") from None
    except sqlite3.Error as error:
        raise Invalid("bad_backup", f"SQLite cannot copy or read the store: {error}.") from None
    except OSError as error:
        raise Invalid("bad_backup", f"{error.strerror}: {error.filename or 'the archive'}") from None
