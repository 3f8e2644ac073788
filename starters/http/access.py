"""The directory's routes."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field, ValidationError

from activities.services.access.directory import Directory, SaveStatus
from activities.services.playbook.contexts import Contexts
from domain.access.users import MAX_CONTEXTS, Context, Line, Profile, ProfileChange
from domain.errors import Conflict, Invalid
from domain.messages import Channel
from domain.playbook.validation import Slug
from starters.http.auth import Admin
from starters.http.injection import Uses
from starters.http.paging import Cursor, Limit, Page

router = APIRouter(tags=["Directory"])


class Saved(BaseModel):
    status: SaveStatus


class Import(BaseModel):
    users: list[dict[str, Any]] = Field(max_length=500, description="Bodies of `/add_user_getter`")
    dry_run: bool = False


class Imported(BaseModel):
    status: SaveStatus | Literal["refused"]
    code: str | None = None
    detail: str | None = None
    holder: str | None = Field(default=None, description="With `phone_taken`, the address of who has it")


class UserFields(BaseModel, coerce_numbers_to_str=True):
    name: Line | None = None
    phone: Line | None = None
    active: bool = True
    contexts: list[Slug] | None = Field(default=None, max_length=MAX_CONTEXTS)

    def of(self, email: str) -> ProfileChange:
        return ProfileChange(email=email, **self.model_dump(exclude_unset=True, exclude={"was"}))


class UserEdit(UserFields):
    was: UserFields = Field(default=UserFields(), description="The values that the editor saw")


class ListedUser(Profile, frozen=True):
    lid: str | None
    channels: list[Channel] = Field(description="Where the user is paired")


@router.post("/add_user_getter")
async def add_user(_: Admin, directory: Uses[Directory], change: ProfileChange) -> Saved:
    """Add or change a user, by e-mail address. A field that is left out keeps its stored value."""
    return Saved(status=await directory.put_user(change))


@router.post("/api/admin/users", status_code=201)
async def create_user(_: Admin, directory: Uses[Directory], change: ProfileChange) -> Saved:
    """Add a user. An address that the directory already has is a 409."""
    return Saved(status=await directory.create_user(change))


@router.patch("/api/admin/users/{email:path}")
async def edit_user(_: Admin, directory: Uses[Directory], email: str, edit: UserEdit) -> Saved:
    """Change only the fields given. It is a 409 if one of them no longer holds what `was` says."""
    address = (await directory.get_user(email)).profile.email
    return Saved(status=await directory.edit_user(edit.of(address), edit.was.of(address)))


@router.post("/import_users")
async def import_users(_: Admin, directory: Uses[Directory], body: Import) -> Page[Imported]:
    """Add or change many users. One that is refused does not stop the others."""
    return Page(items=await asyncio.gather(*(_import(directory, row, body.dry_run) for row in body.users)))


async def _import(directory: Directory, row: dict[str, Any], dry_run: bool) -> Imported:
    try:
        change = ProfileChange.model_validate(row, extra="forbid")
        return Imported(status=await directory.put_user(change, dry_run=dry_run))
    except ValidationError as error:
        first = error.errors()[0]
        detail = f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}."
        return Imported(status="refused", code="invalid_request", detail=detail)
    except (Conflict, Invalid) as error:
        return Imported(
            status="refused", code=error.code, detail=error.detail, holder=error.extra.get("holder")
        )


@router.get("/list_users")
async def list_users(
    _: Admin, directory: Uses[Directory], cursor: Cursor = None, limit: Limit = 100
) -> Page[ListedUser]:
    """Everyone, by address."""
    users, next = await directory.list_users(limit, cursor)
    listed = [
        ListedUser(
            **vars(user.profile), lid=user.lid, channels=[pairing.channel for pairing in user.pairings]
        )
        for user in users
    ]
    return Page(items=listed, next=next)


@router.post("/unpair_user/{email:path}", status_code=204)
async def unpair_user(_: Admin, directory: Uses[Directory], email: str) -> None:
    """End a user's pairings and close their sessions. They can pair again."""
    await directory.unpair(email)


@router.get("/list_contexts")
async def list_contexts(
    _: Admin, contexts: Uses[Contexts], cursor: Cursor = None, limit: Limit = 100
) -> Page[Context]:
    """Every context, by id: the playbook files, and those that users' payloads have named."""
    rest = [playbook for playbook in await contexts.all_playbooks() if playbook.id > (cursor or "")]
    items = [
        Context.model_construct(id=each.id, name=each.name, description=each.description)
        for each in rest[:limit]
    ]
    return Page(items=items, next=items[-1].id if len(rest) > limit else None)
