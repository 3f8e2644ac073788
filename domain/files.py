"""Files in a conversation: their names, their types, and which of them a visitor may attach."""

from dataclasses import dataclass

from domain.errors import Invalid, TooLarge
from domain.messages import Media, MediaKind

MEGABYTE = 1024 * 1024
BYTES = "application/octet-stream"
_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
# Python's own table lacks most of these unless the system has /etc/mime.types, which slim images do not.
TYPES = {
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "png": "image/png",
    "webp": "image/webp",
    "gif": "image/gif",
    "heic": "image/heic",
    "pdf": "application/pdf",
    "txt": "text/plain",
    "csv": "text/csv",
    "doc": "application/msword",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "xls": "application/vnd.ms-excel",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "ppt": "application/vnd.ms-powerpoint",
    "pptx": f"{_OFFICE}.presentationml.presentation",
    "odt": f"{_OPEN_DOCUMENT}.text",
    "ods": f"{_OPEN_DOCUMENT}.spreadsheet",
    "mp4": "video/mp4",
    "3gp": "video/3gpp",
    "aac": "audio/aac",
    "amr": "audio/amr",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "opus": "audio/ogg",
}
# What WhatsApp shows in the chat, up to so many megabytes. Anything else goes as a document.
SHOWN: dict[str, tuple[MediaKind, int]] = {
    **dict.fromkeys(("image/jpeg", "image/png"), ("image", 5)),
    **dict.fromkeys(("video/mp4", "video/3gpp"), ("video", 16)),
    **dict.fromkeys(("audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg"), ("audio", 16)),
}
# Photos and documents.
ATTACHABLE = tuple(name for name, type in TYPES.items() if not type.startswith(("audio/", "video/")))
MAX_ATTACHMENT_BYTES = 10 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Upload:
    filename: str
    content: bytes

    @property
    def extension(self) -> str:
        return _extension(self.filename)

    def check_size(self, limit: int) -> None:
        if not self.content:
            raise Invalid("empty_file", "The file is empty.")
        if len(self.content) > limit:
            raise TooLarge("file_too_large", f"A file may have at most {limit} bytes.", limit=limit)

    def check_type(self, extensions: tuple[str, ...], taker: str) -> None:
        if self.extension not in extensions:
            detail = f"{taker} takes only files whose names end in {', '.join(extensions)}."
            raise Invalid("unsupported_file", detail, extensions=list(extensions))


def media_for(filename: str, size: int, path: str | None, mime_type: str | None = None) -> Media:
    """A file that we send, or that was uploaded to us. Its name says more than `mime_type`."""
    mime_type = TYPES.get(_extension(filename)) or mime_type or BYTES
    kind, megabytes = SHOWN.get(mime_type, ("document", 0))
    kind = kind if size <= megabytes * MEGABYTE else "document"
    return Media(kind=kind, mime_type=mime_type, filename=plain_name(filename), path=path)


def name_of(media: Media) -> str:
    extension = next((f".{name}" for name, type in TYPES.items() if type == media.mime_type), "")
    return plain_name(media.filename or media.kind + extension)


def plain_name(filename: str) -> str:
    """Without folders, or the control characters that can disguise an extension."""
    return "".join(filter(str.isprintable, filename.replace("\\", "/").rpartition("/")[2]))[-200:] or "file"


def _extension(filename: str) -> str:
    _, dot, extension = plain_name(filename).rpartition(".")
    return extension.strip().lower() if dot else ""
