"""A key that a route does not know is refused, since a misspelt one would be taken for its default."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from fastapi import Depends, FastAPI, Request, params
from fastapi.dependencies.utils import get_flat_params, get_parameterless_sub_dependant
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute, RouteContext, iter_route_contexts
from pydantic import TypeAdapter, ValidationError

UNKNOWN = "extra_forbidden"


def refuse_unknown_keys(app: FastAPI) -> None:
    """Call it once the app has its routes. The check is each route's last, so a stranger still gets 401."""
    for route in iter_route_contexts(app.routes):
        if isinstance(route.original_route, APIRoute) and _is_strict(route):
            check = get_parameterless_sub_dependant(depends=Depends(_Check(route)), path=route.path or "")
            route.dependant.dependencies.append(check)


def _is_strict(route: RouteContext) -> bool:
    """Providers and gateways add keys as they please, and a link to a page gathers tracking parameters."""
    is_theirs = (route.path or "").startswith("/webhooks/") or "Talking" in route.tags
    return route.include_in_schema and not is_theirs


class _Check:
    def __init__(self, route: RouteContext) -> None:
        self._route = route

    async def __call__(self, request: Request) -> None:
        errors = _strangers("query", request.query_params, self._parameters)
        body = self._route.body_field
        if body and isinstance(body.field_info, params.Form):
            errors += _strangers("body", await request.form(), self._form_keys)
        elif await request.body():
            # A body that is not JSON is FastAPI's to refuse.
            with suppress(ValueError):
                errors += self._in_json(await request.json())
        if errors:
            raise RequestValidationError(errors)

    def _in_json(self, content: Any) -> list[dict[str, Any]]:
        if not self._route.body_field:
            return _strangers("body", content if isinstance(content, dict) else (), set())
        try:
            self._body.validate_python(content, extra="forbid")
        except ValidationError as refusal:
            unknown = (error for error in refusal.errors() if error["type"] == UNKNOWN)
            return [{"type": UNKNOWN, "loc": ("body", *error["loc"])} for error in unknown]
        return []

    @cached_property
    def _parameters(self) -> set[str]:
        fields = get_flat_params(self._route.dependant)
        # The fields of a model that stands for the whole query are not marked as `Query`.
        elsewhere = params.Path | params.Header | params.Cookie
        return {field.alias for field in fields if not isinstance(field.field_info, elsewhere)}

    @cached_property
    def _body(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._route.body_field.field_info.annotation)

    @cached_property
    def _form_keys(self) -> set[str]:
        fields = self._route.body_field.field_info.annotation.model_fields
        return {field.alias or name for name, field in fields.items()}


def _strangers(place: str, given: Iterable[str], known: set[str]) -> list[dict[str, Any]]:
    return [{"type": UNKNOWN, "loc": (place, key)} for key in given if key not in known]
