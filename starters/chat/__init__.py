"""The visitor chat."""

from fastapi import APIRouter

from starters.chat import api, pages

router = APIRouter()
router.include_router(api.router)
# Last, since it answers any other address with a page.
router.include_router(pages.router)
