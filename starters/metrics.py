"""What this process tells Prometheus. No label holds anything that a customer wrote."""

import asyncio
import logging
import multiprocessing
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from time import perf_counter

import httpx
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from temporalio import runtime

from activities.services.monitor import Monitor
from domain.errors import Unavailable

STORE_SECONDS = 3
SDK_ADDRESSES = "_PROSA_SDK_METRICS"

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


def _free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


@cache
def _sdk_addresses() -> list[str]:
    """One for each process of this Prosa."""
    return os.environ[SDK_ADDRESSES].split() if multiprocessing.parent_process() else [_free_address()]


@contextmanager
def shared_metrics(processes: int) -> Iterator[None]:
    """Whichever of the processes started within this is scraped, it answers for all."""
    with tempfile.TemporaryDirectory(prefix="prosa-metrics-") as folder:
        addresses = " ".join(_free_address() for _ in range(processes))
        os.environ.update({"PROMETHEUS_MULTIPROC_DIR": folder, SDK_ADDRESSES: addresses})
        yield


def observe_temporal() -> None:
    """The SDK's core counts outside Python. Its exporter takes no token, so it stays on loopback."""
    number = multiprocessing.current_process().name if multiprocessing.parent_process() else "0"
    telemetry = runtime.TelemetryConfig(
        global_tags={"process": number},
        metrics=runtime.PrometheusConfig(
            _sdk_addresses()[int(number)],
            counters_total_suffix=True,
            unit_suffix=True,
            durations_as_seconds=True,
        ),
        logging=runtime.LoggingConfig(
            runtime.LoggingConfig.default.filter,
            runtime.LogForwardingConfig(logging.getLogger("temporalio.core")),
        ),
    )
    runtime.Runtime.set_default(runtime.Runtime(telemetry=telemetry))


async def of_process() -> bytes:
    registry = REGISTRY
    if multiprocessing.parent_process():
        MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    async with httpx.AsyncClient(verify=False, trust_env=False) as http:
        pages = [(await http.get(f"http://{address}/metrics")).content for address in _sdk_addresses()]
    # Each process describes the same metrics, and a description may come only once.
    return generate_latest(registry) + b"".join(dict.fromkeys(b"".join(pages).splitlines(keepends=True)))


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
