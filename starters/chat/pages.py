"""The chat page, the script that embeds it, and the page at the root."""

import json
from functools import cache
from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from activities.config import Config
from activities.services.conversation.uploads import Uploads
from activities.services.playbook.contexts import Contexts
from domain.errors import NotFound
from domain.files import ATTACHABLE, MEGABYTE
from domain.playbook.model import Language
from starters.chat.api import MAX_MESSAGE, Context
from starters.http.injection import Uses
from starters.translation import catalogue, translated_templates

router = APIRouter(include_in_schema=False)

FOLDER = Path(__file__).parent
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

_templates = cache(translated_templates)
_files = StaticFiles(directory=FOLDER / "static")
_EMBED = (FOLDER / "static" / "embed.js").read_text()


def _page(template: str, language: Language, status: int = 200, **values: object) -> Response:
    page = _templates(FOLDER, language).get_template(template).render(values, language=language)
    return HTMLResponse(page, status, _HEADERS)


# No context's id starts with an underscore.
@router.get("/chat/_/{name}")
async def static_file(name: str, request: Request) -> Response:
    response = await _files.get_response(name, request.scope)
    response.headers.update(_HEADERS)
    return response


@router.get("/chat/{id_context}/embed.js")
async def embed_script(playbook: Context) -> Response:
    say = catalogue(FOLDER, playbook.language).gettext
    labels = json.dumps({"name": playbook.name, "open": say("Open the chat"), "close": say("Close the chat")})
    return Response(f"(() => {{\n{_EMBED}\nembed({labels});\n}})();\n", 200, _HEADERS, "text/javascript")


@router.get("/chat/{address:path}")
async def chat_page(
    address: str, request: Request, contexts: Uses[Contexts], uploads: Uses[Uploads]
) -> Response:
    """The template is handed nothing of a private context but its name."""
    # Relative, so that a proxy may serve Prosa under a path.
    root = "../" * address.count("/")
    if not (playbook := await contexts.playbook_for(address)):
        if meant := await contexts.playbook_for(address.strip("/ .").lower()):
            return RedirectResponse(root + quote(meant.id, safe=""))
        reads_portuguese = request.headers.get("Accept-Language", "").lower().startswith("pt")
        return _page("missing.html", "pt-BR" if reads_portuguese else "en", 404, root=root)
    public = None if playbook.is_private else playbook
    return _page(
        "chat.html",
        playbook.language,
        id=playbook.id,
        name=playbook.name,
        is_private=playbook.is_private,
        about=public.description if public else "",
        topics=[topic.title for topic in public.offered[:TOPICS_SHOWN]] if public else [],
        max_message=MAX_MESSAGE,
        max_bytes=uploads.max_bytes,
        megabytes=f"{uploads.max_bytes / MEGABYTE:.2g}",
        extensions=ATTACHABLE,
    )


@router.get("/")
async def root(contexts: Uses[Contexts], config: Uses[Config]) -> Response:
    """It holds no sign-in link, since people open `prosa dev` to the internet for its webhooks."""
    if not config.dev_mail_url:
        raise NotFound("not_found", "Not Found")
    playbooks = sorted(await contexts.all_playbooks(), key=lambda each: each.is_private)
    return _page("welcome.html", "en", playbooks=playbooks, config=config)
