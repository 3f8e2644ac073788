"""The chat page, the script that embeds it, and the page at the root."""

import json
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined

from activities.config import Config
from activities.services.playbook.contexts import Contexts
from domain.errors import NotFound
from starters.chat.api import MAX_MESSAGE, Context
from starters.chat.words import WORDS
from starters.http.injection import Uses

router = APIRouter(include_in_schema=False)

STATIC = Path(__file__).parent / "static"
TOPICS_SHOWN = 6
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}

_templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
_files = StaticFiles(directory=STATIC)
_EMBED = (STATIC / "embed.js").read_text()


def _page(template: str, **values: object) -> Response:
    return HTMLResponse(_templates.get_template(template).render(values), headers=_HEADERS)


# No context's id starts with an underscore.
@router.get("/chat/_/{name}")
async def static_file(name: str, request: Request) -> Response:
    response = await _files.get_response(name, request.scope)
    response.headers.update(_HEADERS)
    return response


@router.get("/chat/{id_context}")
async def chat_page(playbook: Context) -> Response:
    """The template is handed nothing of a private context but its name."""
    public = None if playbook.is_private else playbook
    return _page(
        "chat.html",
        id=playbook.id,
        name=playbook.name,
        language=playbook.language,
        words=WORDS[playbook.language],
        about=public.description if public else WORDS[playbook.language]["private"],
        topics=[topic.title for topic in public.topics[:TOPICS_SHOWN]] if public else [],
        max_message=MAX_MESSAGE,
    )


@router.get("/chat/{id_context}/embed.js")
async def embed_script(playbook: Context) -> Response:
    words = WORDS[playbook.language]
    labels = json.dumps({"name": playbook.name, "open": words["open"], "close": words["close"]})
    return Response(f"(() => {{\n{_EMBED}\nembed({labels});\n}})();\n", 200, _HEADERS, "text/javascript")


@router.get("/")
async def root(contexts: Uses[Contexts], config: Uses[Config]) -> Response:
    """It holds no sign-in link, since people open `prosa dev` to the internet for its webhooks."""
    if not config.dev_mail_url:
        raise NotFound("not_found", "Not Found")
    playbooks = sorted(await contexts.all_playbooks(), key=lambda each: each.is_private)
    return _page("welcome.html", playbooks=playbooks, config=config)
