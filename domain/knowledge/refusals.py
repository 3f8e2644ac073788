"""The limits on a document, and why one is refused. Every refusal names the file."""

from domain.errors import Invalid, TooLarge

MAX_FILE_BYTES = 30 << 20
MAX_PAGES = 2000
# Of the text in one file, and in all that was uploaded to one context.
MAX_CHARACTERS, MAX_UPLOADED_CHARACTERS = 8 << 20, 32 << 20
MAX_UNPACKED_BYTES = 200 << 20
MAX_SECONDS = 120


def scanned(name: str) -> Invalid:
    cause = "is scanned: its pages are pictures, with no text. Run it through OCR, or use the original"
    return _refusal("scanned_file", name, cause)


def encrypted(name: str) -> Invalid:
    return _refusal("encrypted_file", name, "is encrypted. Save a copy without the password")


def corrupt(name: str, cause: str) -> Invalid:
    return _refusal("corrupt_file", name, f"is corrupt: {cause}. Save or export it again")


def empty(name: str) -> Invalid:
    return _refusal("empty_file", name, "has no text")


def unsupported(name: str, cause: str) -> Invalid:
    return _refusal("unsupported_file", name, cause)


def too_large(name: str, limit: str) -> TooLarge:
    return TooLarge("file_too_large", f"'{name}' is too large: {limit}. Split it.", name=name)


def _refusal(code: str, name: str, cause: str) -> Invalid:
    return Invalid(code, f"'{name}' {cause}.", name=name)
