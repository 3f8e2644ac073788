"""Reading a document from a file's bytes, by the kind that its name says."""

from importlib import import_module
from pathlib import PurePath
from posixpath import commonpath
from typing import Literal, NamedTuple

from activities.adapters.knowledge.apart import Died, run_apart
from domain.knowledge import refusals
from domain.knowledge.blocks import ParsedDocument
from domain.knowledge.sources import KeptDocument

_READERS = {
    ".pdf": "pdf",
    ".docx": "word",
    ".xlsx": "sheet",
    ".csv": "sheet",
    ".html": "html",
    ".htm": "html",
    ".md": "text",
    ".markdown": "text",
    ".txt": "text",
}
KNOWLEDGE_SUFFIXES = tuple(_READERS)
# Office's old container, in which it also wraps a file that has a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# A playbook's files of this size are read sooner than a process would start.
_SMALL_BYTES = 100_000


class DocumentContent(NamedTuple):
    name: str
    data: bytes
    # In place of the document's own.
    title: str = ""


def read_documents(
    files: list[DocumentContent], language: str, origin: Literal["playbook", "upload"]
) -> list[KeptDocument]:
    """Blocks. An upload is always read in another process, where a crash of its reader harms nothing."""
    if origin == "playbook" and sum(len(file.data) for file in files) <= _SMALL_BYTES:
        return _read_all(files, language, origin)
    name = files[0].name if len(files) == 1 else commonpath([file.name for file in files])
    try:
        return run_apart(refusals.MAX_SECONDS * len(files), _read_all, files, language, origin)
    except TimeoutError:
        raise refusals.too_large(name, f"reading a file may take {refusals.MAX_SECONDS} seconds") from None
    except Died:
        raise refusals.corrupt(name, "reading it failed") from None


def _read_all(
    files: list[DocumentContent], language: str, origin: Literal["playbook", "upload"]
) -> list[KeptDocument]:
    kept = []
    for name, data, title in files:
        document = read_document(data, name, language)
        # A playbook may name a text that is yet to be written.
        if not document.blocks and (origin == "upload" or _kind(name) != "text"):
            raise refusals.empty(name)
        kept.append(KeptDocument.of(document.model_copy(update={"title": title or document.title}), origin))
    return kept


def _kind(name: str) -> str | None:
    return _READERS.get(PurePath(name).suffix.lower())


def check_kind_and_size(name: str, size: int) -> None:
    if not _kind(name):
        raise refusals.unsupported(
            name, "is not a .md, .txt, .pdf, .docx, .xlsx, .csv or .html file. Save it as one"
        )
    if size > refusals.MAX_FILE_BYTES:
        raise refusals.too_large(name, f"a file may have {refusals.MAX_FILE_BYTES >> 20} MB")


def read_document(data: bytes, name: str, language: str) -> ParsedDocument:
    check_kind_and_size(name, len(data))
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise refusals.encrypted(name)
        raise refusals.unsupported(name, "is in Office's old format. Save it as DOCX or XLSX")
    if not data:
        return ParsedDocument(name=name)
    reader = import_module(f"{__package__}.readers.{_kind(name)}")
    try:
        document: ParsedDocument = reader.read(data, name, language)
    except RecursionError:
        raise refusals.corrupt(name, "it is nested too deeply") from None
    if document.characters > refusals.MAX_CHARACTERS:
        raise refusals.too_large(
            name, f"its text may have {refusals.MAX_CHARACTERS >> 20} million characters"
        )
    return document.model_copy(update={"name": name})
