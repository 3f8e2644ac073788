"""The operator console: pages rendered here, kept fresh by one stream, acting through the API's routes."""

from fastapi import APIRouter

from starters.console import admin, live, missing, pages, reports
from starters.console import sign_in as entrance

router = APIRouter(include_in_schema=False)
for module in (entrance, pages, reports, admin, live, missing):
    router.include_router(module.router)
