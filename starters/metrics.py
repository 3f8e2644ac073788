"""What this process tells Prometheus. No label holds anything that a customer wrote."""

import asyncio
import logging
import socket
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from time import perf_counter

import httpx
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from temporalio import runtime

from activities.services.monitor import Monitor
from domain.errors import Unavailable

STORE_SECONDS = 3

REQUESTS = Histogram(
    "prosa_http_response_seconds",
    "Time until a response begins",
    ["route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
PROBLEMS = Counter("prosa_http_problems", "Errors answered, by their code", ["code"])


class Timed:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The route's template: its real path may hold an address.
                route = getattr(scope.get("route"), "path_format", "other")
                REQUESTS.labels(route, message["status"]).observe(perf_counter() - began)
            await send(message)

        await self._app(scope, receive, timed)


@cache
def _sdk_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def observe_temporal() -> None:
    """The SDK's core counts outside Python. Its exporter takes no token, so it stays on loopback."""
    telemetry = runtime.TelemetryConfig(
        metrics=runtime.PrometheusConfig(
            _sdk_address(), counters_total_suffix=True, unit_suffix=True, durations_as_seconds=True
        ),
        logging=runtime.LoggingConfig(
            runtime.LoggingConfig.default.filter,
            runtime.LogForwardingConfig(logging.getLogger("temporalio.core")),
        ),
    )
    runtime.Runtime.set_default(runtime.Runtime(telemetry=telemetry))


async def of_process() -> bytes:
    async with httpx.AsyncClient(verify=False, trust_env=False) as http:
        return generate_latest() + (await http.get(f"http://{_sdk_address()}/metrics")).content


async def of_store(monitor: Monitor) -> bytes:
    """Read at each scrape, so that a turn pays nothing for them."""
    registry = CollectorRegistry()
    is_up = Gauge("prosa_store_up", "Whether the store answered this scrape", registry=registry)
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(STORE_SECONDS):
            waiting = await monitor.waiting()
            raised = await monitor.alerts.recent()
        is_up.set(1)
        now = datetime.now(UTC)
        since = min((session.handoff_at for session in waiting if session.handoff_at), default=now)
        Gauge("prosa_handoffs_waiting", "Sessions that wait for a person", registry=registry).set(
            len(waiting)
        )
        longest = Gauge("prosa_handoff_longest_wait_seconds", "The longest of those waits", registry=registry)
        longest.set((now - since).total_seconds())
        latest = Gauge(
            "prosa_alert_timestamp_seconds", "When each alert last came", ["kind"], registry=registry
        )
        for alert in raised:
            latest.labels(alert.kind).set(alert.at.timestamp())
    return generate_latest(registry)
