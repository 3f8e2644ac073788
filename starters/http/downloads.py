"""Serving a conversation's file."""

from urllib.parse import quote

from fastapi import Response

from domain.files import BYTES, name_of
from domain.messages import Media

# A customer chooses the type, so a browser is let show only these, which run no script.
SHOWN_TYPES = (
    "image/jpeg",
    "image/png",
    "image/webp",
    "image/gif",
    "video/mp4",
    "audio/ogg",
    "audio/mpeg",
    "audio/mp4",
    "audio/aac",
)


def file_response(media: Media, file: bytes) -> Response:
    shown = media.mime_type in SHOWN_TYPES
    name = name_of(media)
    headers = {
        "Content-Disposition": f"{'inline' if shown else 'attachment'}; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": "default-src 'none'; media-src 'self'; sandbox",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-store",
    }
    return Response(file, headers=headers, media_type=media.mime_type if shown else BYTES)
