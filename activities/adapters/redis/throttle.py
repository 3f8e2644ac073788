"""Limits that every process shares through Redis. While Redis is down, each process counts for itself."""

import math
import time

from limits import RateLimitItem
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter, RateLimiter
from limits.errors import StorageError
from redis.asyncio import Redis


class Throttle:
    def __init__(self, redis: Redis, name: str) -> None:
        shared = RedisStorage(
            "async+redis://",
            implementation="redispy",
            wrap_exceptions=True,
            key_prefix=f"prosa:{name}:limit",
            connection_pool=redis.connection_pool,  # type: ignore[arg-type]
        )
        self._shared, self._own = FixedWindowRateLimiter(shared), FixedWindowRateLimiter(MemoryStorage())

    async def wait_for(self, limit: RateLimitItem, key: str) -> int:
        """Count one use. Returns 0 if it is within the limit, and else the seconds until one will be."""
        try:
            return await _count(self._shared, limit, key)
        except StorageError:
            return await _count(self._own, limit, key)


async def _count(limiter: RateLimiter, limit: RateLimitItem, key: str) -> int:
    if await limiter.hit(limit, key):
        return 0
    return max(math.ceil((await limiter.get_window_stats(limit, key)).reset_time - time.time()), 1)
