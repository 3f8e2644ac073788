"""How a route asks for a service: by a parameter annotated `Uses[Service]`."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from fastapi import Depends, Request

from starters.wiring import Services

T = TypeVar("T")


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


if TYPE_CHECKING:
    Uses = Annotated[T, Depends()]
else:

    class Uses:
        @classmethod
        @cache
        def __class_getitem__(cls, kind: type) -> Any:
            async def service(request: Request) -> Any:
                return services_of(request)[kind]

            return Annotated[kind, Depends(service)]
