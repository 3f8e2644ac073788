"""The limits on a request's body, enforced while it is read."""

from fastapi import Request
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from domain.errors import Invalid, TooLarge
from domain.files import MAX_ATTACHMENT_BYTES
from starters.http.auth import reader, talk_token_contexts

MB = 1024 * 1024
BODY_BYTES = 1 * MB
# Meta posts up to 3 MB, and Evolution may inline a file as base64.
LARGER = {
    "/webhooks/meta": 4 * MB,
    "/webhooks/evolution": 40 * MB,
    "/receive_documents_db": 32 * MB,
    # More than a document may have, so that the route can refuse a large one by its name.
    "/api/knowledge/": 64 * MB,
}
TALKING = ("/block_streaming", "/sentence_streaming", "/token_streaming")
MOST_DEPTH = 64

_BEARER = HTTPBearer(auto_error=False)
_ONE_BRACKET = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


class BodyLimit:
    def __init__(self, app: ASGIApp, upload_bytes: int) -> None:
        self._app = app
        self._upload_bytes = upload_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        path, request = scope["path"], Request(scope)
        # A provider proves itself before its body is parsed, and one odd item must not sink its batch.
        is_webhook = path.startswith("/webhooks/")
        # The chat's one route for a large body checks the visitor before it reads any.
        is_admitted = is_webhook or path.startswith("/chat/")
        received, chunks = 0, list[bytes]()

        async def counted() -> Message:
            nonlocal received, is_admitted
            limit, declared = self._limit(path), int(request.headers.get("content-length", 0))
            message = await receive() if declared <= limit else {}
            received += len(body := message.get("body", b""))
            if (size := max(declared, received)) > limit:
                raise _too_large(limit)
            if size > BODY_BYTES and not is_admitted:
                # FastAPI would parse all of a stranger's body before it looked at the token.
                admit = talk_token_contexts if path in TALKING else reader
                await admit(request, await _BEARER(request))
                is_admitted = True
            if "json" in request.headers.get("content-type", "").lower() and not is_webhook:
                chunks.append(body)
                if not message.get("more_body"):
                    _check_json(path, b"".join(chunks))
            return message

        await self._app(scope, counted, send)

    def _limit(self, path: str) -> int:
        if path.endswith("/files"):
            is_visitors = path.startswith("/chat/")
            return (MAX_ATTACHMENT_BYTES if is_visitors else self._upload_bytes) + BODY_BYTES
        if path in TALKING:
            # A file comes in base64, perhaps with line breaks.
            return MAX_ATTACHMENT_BYTES * 7 // 5 + BODY_BYTES
        return next((limit for prefix, limit in LARGER.items() if path.startswith(prefix)), BODY_BYTES)


def _check_json(path: str, json: bytes) -> None:
    if path in TALKING and len(json) > BODY_BYTES and b'"base64"' not in json:
        raise _too_large(BODY_BYTES)
    if is_too_deep(json):
        raise too_deep()


def _too_large(limit: int) -> TooLarge:
    return TooLarge("body_too_large", f"The body may have at most {limit // MB} MB.")


def is_too_deep(json: bytes) -> bool:
    """Without parsing: keep the brackets that are outside strings, and peel off one level at a time."""
    signs = json.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_ONE_BRACKET, _NOT_STRUCTURE)
    brackets = b"".join(signs.replace(b'""', b"").split(b'"')[::2])
    if b"[" * (MOST_DEPTH + 1) in brackets:
        return True
    for _ in range(MOST_DEPTH):
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets


def too_deep() -> Invalid:
    return Invalid("too_deep", f"The body may be nested at most {MOST_DEPTH} levels deep.")
