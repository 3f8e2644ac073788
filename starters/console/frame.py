"""What every page shares: who is signed in, what should ring, and how a refusal is shown."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute

from activities.services.alerts import Alerts
from activities.services.team.inbox import Inbox, Inboxes
from activities.services.team.sign_in import SignIn
from domain.errors import ProsaError, Unauthenticated
from domain.playbook.model import Playbook
from domain.team.operators import Operator
from domain.team.rows import InboxRow
from starters.console.rendering import render
from starters.http.auth import SIGN_IN_COOKIE, signed_in
from starters.http.injection import Uses, services_of
from starters.http.problems import problem_of

SignedIn = Annotated[Operator, Depends(signed_in)]


@dataclass(frozen=True)
class Frame:
    request: Request
    inbox: Inbox

    @property
    def has_teams(self) -> bool:
        return any(playbook.teams for playbook in self.inbox.playbooks.values())

    @property
    def current_playbooks(self) -> list[Playbook]:
        """Without those that are gone, and are listed only for the sessions that they left."""
        return [playbook for id, playbook in self.inbox.playbooks.items() if id not in self.inbox.former]

    def link(self, path: str = "", **changes: object) -> str:
        """This page, or another, with the present filters and these changes. None drops one."""
        query = {name: value for name, value in {**self.request.query_params, **changes}.items() if value}
        return (path or self.request.url.path) + (f"?{urlencode(query)}" if query else "")

    async def show(self, template: str, **values: object) -> HTMLResponse:
        me = self.inbox.operator
        return render(
            self.request,
            template,
            me=me,
            inbox=self.inbox,
            has_teams=self.has_teams,
            current_playbooks=self.current_playbooks,
            link=self.link,
            path=self.request.url.path,
            csrf=services_of(self.request)[SignIn].csrf_token(self.request.cookies[SIGN_IN_COOKIE]),
            handoffs=[row for row in await self.inbox.newest_handoffs() if _concerns(me, row)],
            alerts=await services_of(self.request)[Alerts].recent() if me.is_admin else [],
            **values,
        )


def _concerns(operator: Operator, row: InboxRow) -> bool:
    """A team's queue rings for its members, and for whoever is in none of that context's teams."""
    mine = [id for id, team in row.playbook.teams.items() if operator.name in team.members]
    return not mine or row.session.team in (None, *mine)


async def _frame(request: Request, inboxes: Uses[Inboxes], operator: SignedIn) -> Frame:
    return Frame(request, await inboxes.inbox_of(operator))


Framed = Annotated[Frame, Depends(_frame)]


class _PageRoute(APIRoute):
    """A person is shown a page where a program would get problem details."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_for_a_person(request: Request) -> Response:
            try:
                return await handle(request)
            except Unauthenticated:
                wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
                return RedirectResponse(f"/console/sign-in?{urlencode({'next': wanted})}", 303)
            except RequestValidationError:
                return render(request, "refusal.html", 422, code="bad_address", detail="")
            except ProsaError as error:
                status = problem_of(error).status
                return render(request, "refusal.html", status, code=error.code, detail=error.detail)

        return handle_for_a_person


def page_router(prefix: str = "", **options: Any) -> APIRouter:
    return APIRouter(prefix=f"/console{prefix}", route_class=_PageRoute, **options)
