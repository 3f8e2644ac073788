"""The codec endpoint, through which an admin's browser makes Temporal's UI readable."""

import hmac
from typing import Literal

from fastapi import APIRouter, Request, Response
from google.protobuf import json_format
from temporalio.api.common.v1 import Payloads

from activities.adapters.keyring import Keyring
from activities.config import Config
from domain.errors import Invalid, Unauthenticated
from starters.codec import EncryptionCodec
from starters.codec_url import codec_secret
from starters.http.injection import services_of

router = APIRouter(prefix="/codec/{secret}", include_in_schema=False)


@router.options("/{direction}")
async def preflight(request: Request) -> Response:
    return Response(status_code=204, headers=_cors(request))


@router.post("/{direction}")
async def convert(secret: str, direction: Literal["encode", "decode"], request: Request) -> Response:
    keyring = services_of(request)[Keyring]
    if not hmac.compare_digest(secret.encode(), codec_secret(keyring).encode()):
        raise Unauthenticated("unauthenticated", "This is not the address that `prosa codec-url` prints.")
    try:
        payloads = json_format.Parse(await request.body(), Payloads(), ignore_unknown_fields=True)
    except (json_format.ParseError, UnicodeDecodeError):
        raise Invalid("invalid_payloads", "The body must be Temporal's Payloads message, as JSON.") from None
    codec = EncryptionCodec(keyring)
    await (codec.encode_wrapper if direction == "encode" else codec.decode_wrapper)(payloads)
    body = json_format.MessageToJson(payloads, indent=None, always_print_fields_with_no_presence=True)
    return Response(body, media_type="application/json", headers=_cors(request))


def _cors(request: Request) -> dict[str, str]:
    origin = request.headers.get("origin")
    if not origin or not f"{services_of(request)[Config].temporal_ui_url}/".startswith(f"{origin}/"):
        return {}
    return {
        "Access-Control-Allow-Origin": origin,
        "Access-Control-Allow-Headers": "Authorization, Authorization-Extras, Content-Type, X-Namespace",
        "Access-Control-Max-Age": "600",
    }
