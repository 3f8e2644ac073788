"""Health checks and metrics, of an API or of a worker."""

import asyncio
import hmac
from collections.abc import Awaitable
from datetime import timedelta

from fastapi import APIRouter, Response
from redis.asyncio import Redis
from redis.exceptions import RedisError
from temporalio.client import Client

from activities.config import Config
from activities.services.monitor import Monitor
from domain.errors import ProsaError, Unauthenticated, Unavailable
from starters import metrics
from starters.http.auth import Credentials
from starters.http.injection import Uses
from starters.temporal import check_namespace

PATIENCE = timedelta(seconds=3)

router = APIRouter(tags=["Health"])


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The process runs. It asks no other service, so that an outage restarts nothing."""
    return {"status": "ok"}


@router.get("/readyz")
async def readyz(temporal: Uses[Client], monitor: Uses[Monitor], redis: Uses[Redis]) -> dict[str, str]:
    """503 unless Temporal answers and the store takes a write. Without Redis, messages are still answered."""
    probes = {
        "temporal": check_namespace(temporal, PATIENCE),
        "store": monitor.check_store(),
        "redis": redis.ping(),
    }
    found = dict(zip(probes, await asyncio.gather(*map(_probe, probes.values())), strict=True))
    if down := [name for name in ("temporal", "store") if found[name] != "ok"]:
        raise Unavailable("not_ready", f"Not working: {', '.join(down)}. Run `prosa doctor`.", **found)
    return {"status": "ok", **found}


async def _probe(question: Awaitable[object]) -> str:
    try:
        await asyncio.wait_for(question, PATIENCE.total_seconds())
    except (ProsaError, RedisError, OSError):
        return "down"
    return "ok"


@router.get("/metrics", response_class=Response)
async def scrape(config: Uses[Config], monitor: Uses[Monitor], credentials: Credentials) -> Response:
    """Prometheus's text format, for the metrics token or the API token."""
    given, config = credentials.credentials.encode() if credentials else b"", config
    tokens = filter(None, (config.metrics_token, config.api_token))
    if not any(hmac.compare_digest(given, token.encode()) for token in tokens):
        raise Unauthenticated("unauthenticated", "Send PROSA_METRICS_TOKEN as `Authorization: Bearer TOKEN`.")
    text = await metrics.of_store(monitor) + await metrics.of_process()
    return Response(text, media_type="text/plain; version=0.0.4")
