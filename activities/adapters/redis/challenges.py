"""Pairing challenges and mail limits, in Redis. It holds keyed hashes and sealed text, never a code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import BaseModel
from redis.asyncio import Redis
from redis.exceptions import RedisError

from domain.access.pairing import ATTEMPTS, MAILS_AN_HOUR, ChallengeResult
from domain.errors import Unavailable


class RedisDown(Unavailable):
    """Unlike the store's outage, this one is answered and not waited out."""


class Challenge(BaseModel, frozen=True):
    nonce: str = ""
    # The hash of the address, and its masked form, sealed.
    address: str
    masked: str
    # Empty for an address that is nobody's. Such a challenge acts like any other, but no code is right.
    user: str = ""
    epoch: int = 0
    code: str = ""
    attempts: int = ATTEMPTS
    # Epoch seconds.
    expires: float = 0
    # The sender's phone led to the user, and no address was asked.
    by_phone: bool = False


class MoveResult(BaseModel, frozen=True):
    outcome: ChallengeResult
    # The challenge that the outcome is about; with TOO_SOON, the earlier one, if it still lives.
    challenge: Challenge | None = None
    # Seconds until another mail may go.
    wait: float = 0


class Move(BaseModel, frozen=True):
    """All that one message may do. Which of it happens depends on the challenge that the script finds."""

    now: float
    # The live challenge's nonce when the move was worked out.
    seen: str = ""
    guess: str = ""
    # The challenge to start, if one is called for.
    fresh: Challenge | None = None
    within_budget: bool = True


_PLAY = """
local challenge_key, memo_key, sender_mails, address_mails, pause_key = unpack(KEYS)
local move, pause, most_mails = cjson.decode(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local HOUR = 3600

local function guess(live)
  if not move.within_budget then
    redis.call('DEL', challenge_key)
    return {outcome = 'locked'}
  end
  if move.guess == live.code then
    -- The last mail was wanted, so its owner need not wait to pair another channel.
    redis.call('DEL', challenge_key, pause_key)
    return {outcome = 'right', challenge = live}
  end
  live.attempts = live.attempts - 1
  if live.attempts == 0 then
    redis.call('DEL', challenge_key)
    return {outcome = 'last_wrong'}
  end
  redis.call('SET', challenge_key, cjson.encode(live), 'KEEPTTL')
  return {outcome = 'wrong', challenge = live}
end

local function issue(live, fresh)
  if not move.within_budget then return {outcome = 'locked', challenge = live} end
  local free_at = tonumber(redis.call('GET', pause_key) or 0)
  for _, mails in ipairs({sender_mails, address_mails}) do
    redis.call('ZREMRANGEBYSCORE', mails, '-inf', move.now - HOUR)
    if redis.call('ZCARD', mails) >= most_mails then
      free_at = math.max(free_at, redis.call('ZRANGE', mails, 0, 0, 'WITHSCORES')[2] + HOUR)
    end
  end
  if free_at > move.now then return {outcome = 'too_soon', challenge = live, wait = free_at - move.now} end
  for _, mails in ipairs({sender_mails, address_mails}) do
    redis.call('ZADD', mails, move.now, challenge_key .. ' ' .. fresh.nonce)
    redis.call('EXPIRE', mails, HOUR)
  end
  if pause > 0 then redis.call('SET', pause_key, move.now + pause, 'EX', math.ceil(pause)) end
  redis.call('SET', challenge_key, cjson.encode(fresh), 'PX', math.ceil((fresh.expires - move.now) * 1000))
  return {outcome = 'issued', challenge = fresh}
end

local function play()
  local stored = redis.call('GET', challenge_key)
  local live = stored and cjson.decode(stored) or nil
  if live and live.expires <= move.now then live = nil end
  if live and live.nonce ~= move.seen then return {outcome = 'waiting', challenge = live} end
  if live and move.guess ~= '' then return guess(live) end
  if move.fresh then return issue(live, move.fresh) end
  return {outcome = live and 'waiting' or 'no_challenge', challenge = live}
end

local step = redis.call('GET', memo_key)
if not step then
  local played = play()
  step = cjson.encode(played)
  redis.call('SET', memo_key, step, 'EX', HOUR)
  if played.challenge then
    local steps = 'pairing:steps:' .. played.challenge.address
    redis.call('SADD', steps, memo_key)
    redis.call('EXPIRE', steps, HOUR)
  end
end
return step
"""


@dataclass(frozen=True)
class Challenges:
    """Senders, addresses and messages are all named by keyed hashes."""

    redis: Redis

    async def live(self, sender: str, now: float) -> Challenge | None:
        with _outages():
            stored = await self.redis.get(f"pairing:challenge:{sender}")
        challenge = Challenge.model_validate_json(stored) if stored else None
        return challenge if challenge and challenge.expires > now else None

    async def play(self, sender: str, address: str, message: str, move: Move, pause: float) -> MoveResult:
        """Count, compare and consume in one atomic step. The same message gets the same step again."""
        keys = [
            f"pairing:challenge:{sender}",
            f"pairing:step:{sender}:{message}",
            f"pairing:mails:{sender}",
            f"pairing:mails:{address}",
            f"pairing:pause:{address}",
        ]
        arguments = [move.model_dump_json(exclude_none=True), str(pause), str(MAILS_AN_HOUR)]
        with _outages():
            return MoveResult.model_validate_json(await self.redis.eval(_PLAY, len(keys), *keys, *arguments))

    async def cancel(self, address: str) -> None:
        """End every challenge for this address, whoever asked for it."""
        with _outages():
            for mail in await self.redis.zrange(f"pairing:mails:{address}", 0, -1):
                key, nonce = str(mail).split()
                if nonce in str(await self.redis.get(key)):
                    await self.redis.delete(key)

    async def erase(self, address: str) -> None:
        """Cancel, and also forget the steps that quote this address and the mails that went to it."""
        await self.cancel(address)
        own = [f"pairing:{name}:{address}" for name in ("steps", "mails", "pause")]
        with _outages():
            await self.redis.delete(*own, *await self.redis.smembers(own[0]))


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise RedisDown("redis_unavailable", f"Redis failed: {error}") from error
