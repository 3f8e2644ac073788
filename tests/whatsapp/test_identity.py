import asyncio
import secrets

import pytest

from tests.harness.waiting import eventually


async def states(shop, *addresses):
    return [(it["state"], it["close_reason"]) for it in await shop.sessions(*addresses)]


async def test_the_phone_the_id_or_both_are_one_conversation(shop, provider):
    both = provider.customer()
    by_id, by_phone = (
        provider.customer(phone=None, channel_id=both.channel_id),
        provider.customer(phone=both.phone, channel_id=None),
    )
    await both.ask("oi")
    by_phone.read = 1
    assert "Quantos pontos" in (await by_id.ask("o wifi vive caindo")).text
    assert "Para quando" in (await by_phone.ask("12")).text
    assert len(await shop.sessions(both.phone, both.channel_id)) == 1


@pytest.mark.parametrize(("one", "other"), [("55318", "553198"), ("521555", "52555"), ("549115", "54115")])
async def test_both_spellings_of_a_mobile_are_one_person(shop, one, other):
    tail = f"{secrets.randbelow(10**7):07}"
    first, second = (shop.evolution.customer(phone=start + tail, channel_id=None) for start in (one, other))
    await first.ask("o wifi vive caindo")
    assert "Para quando" in (await second.ask("12")).text


async def test_a_landline_is_not_the_mobile_with_its_digits(shop):
    tail = f"{secrets.randbelow(10**7):07}"
    landline, mobile = (
        shop.meta.customer(phone=start + tail, channel_id=None) for start in ("55113", "551193")
    )
    await landline.ask("o wifi vive caindo")
    assert "Rede Forte" in (await mobile.ask("oi")).text


async def test_two_contacts_found_to_be_one_merge_into_the_older(shop):
    both = shop.evolution.customer()
    await shop.evolution.customer(phone=both.phone, channel_id=None).ask("o wifi vive caindo")
    await shop.evolution.customer(phone=None, channel_id=both.channel_id).ask("oi")
    both.read = 2
    assert "Para quando" in (await both.ask("12")).text

    async def merged():
        return await states(shop, both.channel_id) == [("QUALIFYING", None), ("CLOSED", "merged")]

    await eventually(merged)


async def test_a_known_phone_with_another_id_is_another_person(shop):
    first = shop.meta.customer()
    await first.ask("o wifi vive caindo")
    await shop.meta.customer(phone=first.phone, read=1).ask("oi")
    assert await states(shop, first.phone) == [("QUALIFYING", None), ("TRIAGE", None)]


@pytest.mark.parametrize("writes_first", [False, True])
async def test_a_conversation_follows_a_new_number_and_frees_the_old(shop, writes_first):
    old, new = shop.meta.customer(), shop.meta.customer()
    await old.ask("o wifi vive caindo")
    if writes_first:
        await new.ask("oi")
    change = old.becomes(new)
    await shop.meta.deliver(change)
    await shop.meta.deliver(change)
    assert "Para quando" in (await new.ask("12")).text
    assert "Rede Forte" in (await shop.meta.customer(phone=old.phone, channel_id=None, read=1).ask("oi")).text


async def test_a_merge_keeps_the_handoff_that_is_waiting(shop):
    both = shop.evolution.customer()
    await shop.evolution.customer(phone=both.phone, channel_id=None).ask("o wifi vive caindo")
    await shop.evolution.customer(phone=None, channel_id=both.channel_id).ask("quero um atendente")
    both.read = 2
    await both.ask("alguém?")

    async def merged():
        found = await states(shop, both.phone, both.channel_id)
        return found == [("CLOSED", "merged"), ("HANDOFF_PENDING", None)]

    await eventually(merged)


async def test_of_two_that_wait_the_one_that_goes_on_shows_what_the_other_held(shop):
    both = shop.evolution.customer()
    await shop.evolution.customer(phone=both.phone, channel_id=None).ask("quero um atendente")
    by_id = shop.evolution.customer(phone=None, channel_id=both.channel_id)
    for text in ("o wifi vive caindo", "12", "quero um atendente"):
        await by_id.ask(text)
    older, newer = await shop.sessions(both.phone, both.channel_id)
    both.read = 4
    await both.ask("alguém?")

    note = (await shop.message(older, author="note"))["text"]
    assert all(part in note for part in (newer["id"], "Pontos: 12", "o wifi vive caindo"))

    async def merged():
        found = await states(shop, both.phone, both.channel_id)
        return found == [("HANDOFF_PENDING", None), ("CLOSED", "merged")]

    await eventually(merged)


async def test_a_change_of_number_keeps_the_handoff_that_is_waiting_too(shop):
    old, new = shop.meta.customer(), shop.meta.customer()
    await old.ask("o wifi vive caindo")
    await new.ask("quero um atendente")
    await shop.meta.deliver(old.becomes(new))
    await new.ask("alguém?")

    async def merged():
        return await states(shop, old.phone, new.phone) == [("CLOSED", "merged"), ("HANDOFF_PENDING", None)]

    await eventually(merged)


async def test_a_merge_leaves_a_handoff_in_another_context_waiting(shop):
    both = shop.evolution.customer()
    await shop.taken_over(shop.evolution.customer(phone=both.phone, channel_id=None))
    waiting = shop.evolution.customer("patient", phone=None, channel_id=both.channel_id)
    await waiting.ask("quero um atendente")
    await both.say("voltei")
    await shop.message((await shop.sessions(both.phone))[0], text="voltei")
    assert await states(shop, both.channel_id) == [("HUMAN", None), ("HANDOFF_PENDING", None)]


@pytest.mark.parametrize("at_once", [False, True])
async def test_one_message_under_two_addresses_links_them(shop, at_once):
    both = shop.evolution.customer()
    by_phone = shop.evolution.customer(phone=both.phone, channel_id=None)
    by_id = shop.evolution.customer(phone=None, channel_id=both.channel_id)
    copies = [each.say("o wifi vive caindo", id=both.phone) for each in (by_phone, by_id)]
    await asyncio.gather(*copies) if at_once else [await copy for copy in copies]
    await both.hear()
    await by_id.say("12")
    assert "Para quando" in (await both.hear()).text
    assert len(await shop.sessions(both.phone, both.channel_id)) == 1


async def test_two_people_whose_programs_chose_one_id_stay_two(shop):
    first, second = shop.evolution.customer(channel_id=None), shop.evolution.customer(phone=None)
    await first.ask("o wifi vive caindo", id=first.phone)
    await second.say("bom dia", id=first.phone)
    assert "Rede Forte" in (await second.ask("oi")).text
