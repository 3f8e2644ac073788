"""The routes that erase a person."""

from typing import Annotated

from fastapi import APIRouter, Query

from activities.config import Config
from activities.services.privacy.erasure import Eraser
from domain.errors import Invalid
from starters.http.auth import Admin
from starters.http.conversation.history import ByAddress
from starters.http.injection import Uses

router = APIRouter(tags=["Erasure"])


@router.delete("/delete_user/{email:path}", status_code=204)
async def delete_user(_: Admin, eraser: Uses[Eraser], email: str) -> None:
    """Erase a user for good. Access has ended by the time of the answer; a workflow finishes the rest."""
    await eraser.erase_user(email)


@router.delete("/delete_contact", status_code=204)
async def delete_contact(
    _: Admin, eraser: Uses[Eraser], config: Uses[Config], whose: Annotated[ByAddress, Query()]
) -> None:
    """Erase for good whoever wrote to a public context from one address, on any channel."""
    addresses = whose.addresses(config.default_region)
    if len(addresses) != 1:
        raise Invalid("one_address", "Give exactly one of phone, email and wpp_lid.")
    await eraser.erase_contact(addresses[0])
