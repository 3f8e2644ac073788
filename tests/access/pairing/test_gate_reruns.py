"""The gate on its own, since a crash or a clock cannot be placed this exactly from outside."""

import secrets
from datetime import UTC, datetime, timedelta

import pytest
from redis.asyncio import Redis

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.table.port import Table
from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.access.gate import Gatekeeper
from activities.services.access.pairing import Pairings
from domain.access.users import ProfileChange
from domain.conversation.payloads import Turn
from domain.messages import Inbound, Sender
from domain.session import ConversationId
from starters.settings import Settings
from starters.wiring import open_services
from tests.harness.pairing import new_lid, other_than
from tests.harness.stack import new_phone
from tests.harness.traces import redis_content

EMAIL = "joana@example.com"


@pytest.fixture
async def services(tmp_path, monkeypatch, temporal_address, redis_url):
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_address)
    (tmp_path / "ajuda.yaml").write_text("{id: ajuda, access: members}")
    settings = Settings(
        secret_key=secrets.token_hex(32),
        playbooks=tmp_path,
        redis_url=redis_url,
        store_url=f"sqlite://{tmp_path}/db",
    )
    async with open_services(settings) as services:
        await services[Directory].put_user(ProfileChange(email=EMAIL, phone=new_phone()))
        yield services


class Device:
    def __init__(self, services, **sender):
        self.services, self.sender = services, Sender(channel_id=new_lid(), **sender)
        self.conversation = ConversationId(context="ajuda", contact=secrets.token_hex(8))
        self.now = datetime.now(UTC)

    async def write(self, text):
        paired = await self.services[Gatekeeper].find_pairing(self.sender)
        inbound = Inbound(
            key=secrets.token_hex(8), sender=self.sender, text=text, user=paired and paired.user
        )
        return await self.services[Gatekeeper].hide_codes(inbound, paired)

    async def check(self, *batch):
        playbook = self.services[Playbooks].get("ajuda")
        return await self.services[Gatekeeper].check(playbook, self.conversation, list(batch), None, self.now)

    async def say(self, text):
        return await self.check(await self.write(text))

    async def say_twice(self, text):
        inbound = await self.write(text)
        verdict = await self.check(inbound)
        assert await self.check(inbound) == verdict
        return verdict

    def code_of(self, verdict):
        return self.services[Pairings].code_of(verdict.mails[0].nonce)

    async def pair(self):
        assert (await self.say(self.code_of(await self.say(EMAIL)))).user


async def test_a_turn_that_runs_again_says_the_same_and_spends_nothing(services):
    await Device(services).pair()
    device = Device(services, phone=(await services[Directory].find_user(EMAIL)).profile.phone)
    code = device.code_of(await device.say_twice("Oi"))
    for n in (1, 2):
        assert (await device.say_twice(other_than(code, n))).asking == "@code"
    paired = await device.say_twice(code)
    assert paired.user
    assert paired.reply
    assert [mail.about for mail in paired.mails] == ["replaced"]


async def test_a_rerun_with_one_more_message_still_mails_the_first_code(services):
    device = Device(services)
    address = await device.write(EMAIL)
    first = await device.check(address)
    again = await device.check(address, await device.write("obrigada"))
    assert (again.mails, again.reply) == (first.mails, first.reply)


async def test_of_a_burst_that_pairs_only_what_follows_the_code_is_answered(services):
    device = Device(services)
    code = device.code_of(await device.say(EMAIL))
    batch = [await device.write(text) for text in ("achei", code, code, "E o holerite?")]
    turn = Turn(conversation=device.conversation, batch=batch, at=device.now)
    assert turn.to_answer(await device.check(*batch)) == batch[3:]


async def test_a_paired_message_costs_one_read_on_each_side(services, monkeypatch):
    device, calls = Device(services, phone=new_phone()), []
    await device.pair()
    for name in ("get", "get_many", "query", "transact"):
        call = getattr(services[Table], name)
        monkeypatch.setattr(
            services[Table], name, lambda *a, call=call, **k: calls.append(call.__name__) or call(*a, **k)
        )
    inbound = await device.write("Como peço férias?")
    assert calls == ["get"]
    assert (await device.check(inbound)).user
    assert calls == ["get", "get"]


async def test_a_senders_budget_spans_addresses_outlives_redis_and_returns_after_a_day(services):
    device = Device(services)
    for n in range(4):
        await device.say(f"nobody{n}@example.com")
        said = [(await device.say("000000")).reply for _ in range(3)]
    assert ["24 horas" in reply for reply in said] == [False, True, False]
    await services[Redis].delete(
        *await services[Redis].keys(f"*{services[Pairings].sender_hash(device.sender)}*")
    )
    assert not (await device.say(EMAIL)).mails
    device.now += timedelta(hours=24, seconds=1)
    await device.pair()


async def test_a_removed_user_loses_access_and_codes_and_leaves_no_link(services):
    paired, asking = Device(services, phone=new_phone()), Device(services)
    await paired.pair()
    code = asking.code_of(await asking.say(EMAIL))
    address = services[Directory].address_hash(EMAIL)
    assert address in await redis_content(services[Config].redis_url)
    removed = await services[Directory].remove_user(EMAIL.upper())
    assert await services[Directory].remove_user(EMAIL) is None
    assert address not in await redis_content(services[Config].redis_url)

    assert (
        await services[Directory].put_user(ProfileChange(email=EMAIL, phone=removed.profile.phone))
        == "created"
    )
    assert (await services[Directory].find_user(EMAIL)).id != removed.id
    assert await services[Gatekeeper].find_pairing(Sender(phone=paired.sender.phone)) is None
    assert not (await paired.say("Oi")).user
    assert not (await asking.say(code)).user
