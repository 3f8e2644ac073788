"""A mistyped address gets a page too. It is routed last."""

from fastapi import Response
from fastapi.responses import RedirectResponse

from domain.errors import NotFound
from starters.console.frame import page_router

router = page_router()


@router.get("/{path:path}")
async def no_page(path: str) -> Response:
    if path:
        raise NotFound("no_page", "There is no page at this address.")
    return RedirectResponse("/console")
