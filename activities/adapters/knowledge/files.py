"""The documents that a playbook names: files beside it, and folders of them."""

from collections.abc import Iterator
from pathlib import Path

from activities.adapters.knowledge.documents import (
    KNOWLEDGE_SUFFIXES,
    DocumentContent,
    check_kind_and_size,
    read_documents,
)
from domain.errors import Invalid
from domain.knowledge.sources import KeptDocument

MAX_FILES = 1000
# In a folder these are refused, since someone meant them to be read. Pictures and the like are passed over.
_UNREAD_DOCUMENTS = (".doc", ".xls", ".odt", ".ods", ".odp", ".rtf", ".ppt", ".pptx", ".pages", ".numbers")

# The last reading of each file, so that saving a playbook does not read its manuals again.
_read: dict[tuple[Path, str, str], tuple[tuple[int, int], KeptDocument]] = {}


def read_knowledge(folder: Path, name: str, language: str) -> list[KeptDocument]:
    """Raises a `ProsaError` that names the file and the cause."""
    files = {}
    for path in _files(folder, name):
        shown = path.relative_to(folder).as_posix()
        try:
            status = path.stat()
            check_kind_and_size(shown, status.st_size)
            key, version = (path.absolute(), shown, language), (status.st_mtime_ns, status.st_size)
            is_known = key in _read and _read[key][0] == version
            files[key] = version, None if is_known else DocumentContent(shown, path.read_bytes())
        except OSError as error:
            raise Invalid("unreadable_file", f"'{shown}' cannot be read: {error.strerror}") from None
    unread = {key: content for key, (_, content) in files.items() if content}
    for key, document in zip(unread, read_documents([*unread.values()], language, "playbook"), strict=True):
        _read[key] = files[key][0], document
    return [_read[key][1] for key in files]


def _files(folder: Path, name: str) -> list[Path]:
    named = folder / name
    _check_inside(folder, named, name)
    if named.is_file():
        return [named]
    if not named.is_dir():
        raise Invalid("no_file", f"there is no file '{name}' beside the playbook")
    found = [*_within(named)]
    if not 0 < len(found) <= MAX_FILES:
        kinds = ", ".join(KNOWLEDGE_SUFFIXES)
        raise Invalid(
            "bad_folder", f"'{name}' has {len(found)} documents ({kinds}), and may have 1 to {MAX_FILES}"
        )
    for path in found:
        _check_inside(folder, path, path.relative_to(folder).as_posix())
    return found


def _within(folder: Path) -> Iterator[Path]:
    """Without hidden files, and the locks that Office leaves beside an open one."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _within(path)
        elif path.suffix.lower() in (*KNOWLEDGE_SUFFIXES, *_UNREAD_DOCUMENTS) and path.is_file():
            yield path


def _check_inside(folder: Path, path: Path, name: str) -> None:
    if Path(name).is_absolute() or not path.resolve().is_relative_to(folder.resolve()):
        raise Invalid("outside_folder", f"'{name}' is outside the playbooks' folder")
