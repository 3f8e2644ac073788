"""Guesses, limits, outages, and where a code must never be."""

import asyncio
import re

from domain.access.pairing import HIDDEN, mask
from starters.dev import servers
from starters.dev.process import HOST, free_port
from tests.harness.pairing import Person, code_in, new_lid, other_than
from tests.harness.traces import histories, redis_content, store_content
from tests.harness.waiting import eventually


async def replies(stack, lid, *texts):
    return [(await stack.say("ajuda", text, wpp_lid=lid))["reply"] for text in texts]


async def test_the_third_wrong_code_ends_the_challenge(stack, joana):
    lid = new_lid()
    code = await joana.ask_for_code("ajuda", wpp_lid=lid)
    answers = [await stack.say("ajuda", other_than(code, n), wpp_lid=lid) for n in (1, 2, 3, 0)]
    assert [answer["asking"] for answer in answers] == ["@code", "@code", "@email", "@email"]
    await joana.pair("ajuda", wpp_lid=lid)


async def test_chatter_and_a_redelivered_guess_cost_no_attempt(stack, joana):
    lid = new_lid()
    code = await joana.ask_for_code("ajuda", wpp_lid=lid)
    await replies(stack, lid, "um momento", "12345", "achei")
    for _ in range(3):
        wrong = await stack.say("ajuda", other_than(code), wpp_lid=lid, message_id="again")
        assert wrong["reply"].endswith("2.")
    assert "Pronto" in (await replies(stack, lid, code))[0]


async def test_a_code_works_once_and_only_for_the_sender_who_asked(stack, joana):
    lid, other = new_lid(), new_lid()
    code = await joana.ask_for_code("ajuda", wpp_lid=lid)
    assert (await stack.say("ajuda", code, wpp_lid=other))["asking"] == "@email"
    assert "Pronto" in (await replies(stack, lid, code))[0]
    await stack.api.post(f"/unpair_user/{joana.email}")
    assert (await stack.say("ajuda", code, wpp_lid=lid))["asking"] == "@email"


async def test_a_resend_or_another_address_replaces_the_code(stack, joana):
    lid = new_lid()
    await replies(stack, lid, "typo@example.com")
    first = await joana.ask_for_code("ajuda", wpp_lid=lid)
    await replies(stack, lid, "não chegou")
    second = code_in(await joana.next_mail())
    old, new = await replies(stack, lid, first, second)
    assert "não confere" in old
    assert "Pronto" in new


async def test_twenty_guesses_at_once_count_as_three(stack, joana):
    lid = new_lid()
    code = await joana.ask_for_code("ajuda", wpp_lid=lid)
    # Two contexts are two workflows, so these race for the one challenge.
    guesses = (stack.say(("ajuda", "board")[n % 2], other_than(code, n), wpp_lid=lid) for n in range(1, 21))
    said = [answer["reply"] for answer in await asyncio.gather(*guesses)]
    assert (
        sum(bool(re.search("não confere|not right|três códigos|third wrong", reply)) for reply in said) == 3
    )
    assert (await stack.say("ajuda", code, wpp_lid=lid))["asking"] == "@email"
    await joana.pair("ajuda", wpp_lid=lid)


async def test_the_daily_budget_outlasts_fresh_codes_and_senders_and_spares_the_paired(stack, joana):
    for wrong in (3, 3, 3, 1):
        lid = new_lid()
        code = await joana.ask_for_code("ajuda", wpp_lid=lid)
        await replies(stack, lid, *(other_than(code, n + 1) for n in range(wrong)))
    assert "24 horas" in (await replies(stack, lid, code))[0]
    assert "24 horas" in (await replies(stack, new_lid(), joana.email))[0]
    assert (await stack.say("ajuda", "Oi", email=joana.email))["session_id"]


async def test_five_mails_an_hour_go_to_an_address_or_at_a_senders_request(stack, joana):
    lid = new_lid()
    to_one = [(await replies(stack, new_lid(), joana.email))[0] for _ in range(6)]
    from_one = await replies(stack, lid, *(Person(stack).email for _ in range(6)))
    for said in (to_one, from_one):
        assert ["Aguarde" in reply for reply in said] == [False] * 5 + [True]


async def test_registered_inactive_and_unknown_addresses_look_alike(stack, joana):
    inactive, unknown = Person(stack), Person(stack)
    await inactive.put(active=False)
    seen = []
    for person in (inactive, unknown, joana):
        lid = new_lid()
        answers = [await stack.say("ajuda", text, wpp_lid=lid) for text in (person.email, "hein")]
        code = code_in(await joana.next_mail()) if person is joana else "000000"
        answers += [await stack.say("ajuda", other_than(code, n), wpp_lid=lid) for n in (1, 2, 3, 4)]
        seen.append(answers)
        assert mask(joana.email) in answers[0]["reply"]
    assert seen[0] == seen[1] == seen[2]
    assert await stack.mailbox.mails_to(inactive.email) == await stack.mailbox.mails_to(unknown.email) == []


async def test_the_code_is_nowhere_after_a_pairing_though_typed_again(start, redis_url):
    async with start(PROSA_LOG_LEVEL="DEBUG") as stack:
        joana, lid = Person(stack), new_lid()
        await joana.put()
        await stack.say("ajuda", "Como peço férias?", wpp_lid=lid)
        code = await joana.ask_for_code("ajuda", wpp_lid=lid)
        during = await redis_content(redis_url)
        await stack.say("ajuda", f"é {code[:3]}-{code[3:]}", wpp_lid=lid)
        late = await stack.say("ajuda", f"usei {code} no chamado {other_than(code)}", wpp_lid=lid)
        texts = [message["text"] for message in await stack.messages(late["session_id"])]
        assert f"usei {HIDDEN} no chamado {other_than(code)}" in texts

        async def recorded():
            return other_than(code) in (text := await histories(stack)) and text

        store = store_content(stack)
        assert other_than(code) in store
        assert "pairing:challenge" in during
        # Six digits also turn up by chance, inside hashes and as microseconds.
        spelled = re.compile(rf"(?<![\da-f.]){code[:3]}\W?{code[3:]}(?![\da-f])")
        for place in (await eventually(recorded), stack.logs, store, during, await redis_content(redis_url)):
            assert not spelled.search(place)


async def alerts(stack):
    return (await stack.api.get("/api/admin/alerts")).raise_for_status().text


async def test_a_code_expires_by_the_timer_and_mails_keep_their_distance(start):
    async with start(PROSA_OTP_TTL_SECONDS=2) as stack:
        joana, lid = Person(stack), new_lid()
        await joana.put()
        await replies(stack, lid, joana.email)
        assert "Aguarde" in (await replies(stack, lid, "reenviar"))[0]
        code = code_in(await joana.next_mail())
        await eventually(lambda: "O código expirou" in store_content(stack))
        late = await stack.say("ajuda", code, wpp_lid=lid)
        assert (late["asking"], late["session_id"]) == ("@email", None)
        assert len(await stack.mailbox.mails_to(joana.email)) == 1


async def test_with_smtp_or_redis_down_the_paired_go_on_and_admins_see_why(start, tmp_path):
    port = free_port()
    with servers.valkey(tmp_path, port) as valkey:
        async with start(PROSA_REDIS_URL=f"redis://{HOST}:{port}") as stack:
            joana, lid = Person(stack), new_lid()
            await joana.put()
            await joana.pair("ajuda", wpp_lid=lid)

            stack.env["PROSA_SMTP_URL"] = f"smtp://{HOST}:{free_port()}"
            await stack.restart(stack.server)
            assert (await stack.say("ajuda", joana.email, wpp_lid=new_lid()))["asking"] == "@code"

            async def mail_alert():
                return "mail server cannot be reached" in await alerts(stack)

            await eventually(mail_alert)

            valkey.kill()
            assert "Não consigo confirmar" in (await replies(stack, new_lid(), joana.email))[0]
            assert "Redis failed" in await alerts(stack)
            assert "30 dias" in (await replies(stack, lid, "Como peço férias?"))[0]
