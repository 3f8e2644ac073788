from datetime import timedelta

from domain.whatsapp.failures import Failure, Remedy, may_copy_again
from tests.harness.waiting import eventually


async def opened(shop, session, message, status=200, code=None):
    async def settled():
        response = await shop.stack.ana.get(f"/api/sessions/{session['id']}/messages/{message['id']}/file")
        assert response.status_code == status, response.text
        assert code is None or response.json()["code"] == code
        return response

    return await eventually(settled)


async def received(shop, customer, *file, **details):
    await customer.provider.deliver(customer.file(*file, **details))
    session = await shop.session(customer)
    return session, await shop.message(session, 0)


def copies(shop, session):
    return list((shop.stack.folder / "media" / session["workflow_id"].partition(":")[2]).glob("*"))


async def test_a_photo_outlives_the_providers_link_until_it_is_deleted(shop, provider):
    marina = provider.customer()
    session, message = await received(shop, marina, b"JPEG", caption="A sala", id=marina.phone)
    await opened(shop, session, message)
    provider.files.clear()
    response = await opened(shop, session, message)
    assert (response.content, response.headers["Content-Type"]) == (b"JPEG", "image/jpeg")

    await provider.deliver(marina.revoke(marina.phone))
    await shop.message(session, 0, deleted=True, media=None, text="")
    assert copies(shop, session) == []


async def test_a_page_is_a_download_and_only_for_its_own_session(shop):
    page = b"<script>alert(1)</script>", "document", "text/html"
    session, message = await received(shop, shop.meta.customer(), *page, filename='../a"\r\nX: ç.html')
    headers = (await opened(shop, session, message)).headers
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == (
        "application/octet-stream",
        "nosniff",
    )
    assert headers["Content-Disposition"] == "attachment; filename*=UTF-8''a%22X%3A%20%C3%A7.html"

    other, _ = await received(shop, shop.meta.customer(), b"JPEG")
    await opened(shop, other, message, 404, "no_media")
    assert (
        await shop.stack.anonymous.get(f"/api/sessions/{session['id']}/messages/{message['id']}/file")
    ).status_code == 401


async def test_a_file_past_the_limit_is_not_copied_and_the_message_says_so(shop, provider):
    session, message = await received(shop, provider.customer(), b"x" * 100_001)
    assert "larger than" in (await opened(shop, session, message, 404, "no_media")).json()["detail"]
    assert copies(shop, session) == []


def test_a_file_is_held_for_a_day_while_the_account_needs_mending():
    held, failing = Failure(Remedy.HOLD, "token"), Failure(Remedy.RETRY, "down")
    assert [may_copy_again(held, 1800, timedelta(hours=hours)) for hours in (23, 25)] == [True, False]
    assert [may_copy_again(failing, failures, timedelta(hours=1)) for failures in (20, 21)] == [True, False]
    assert not may_copy_again(Failure(Remedy.GIVE_UP, "gone"), 1, timedelta())


async def test_the_bot_says_that_it_cannot_hear_a_voice_note(provider):
    marina = provider.customer()
    await provider.deliver(marina.file(b"OGG", "audio", "audio/ogg; codecs=opus"))
    assert "áudio" in (await marina.hear()).text


async def test_only_the_owner_sends_a_file_and_a_repeat_sends_nothing(shop, provider):
    marina = provider.customer()
    session = await shop.taken_over(marina)
    upload = {"files": {"file": ("proposta.pdf", b"%PDF")}, "data": {"text": "Segue", "message_id": "m1"}}
    assert (await shop.stack.bruno.post(f"/api/sessions/{session['id']}/files", **upload)).status_code == 403
    first, repeat = [(await shop.act(session, "files", **upload)).json() for _ in range(2)]
    assert (first["id"], first["media"]["kind"]) == (repeat["id"], "document")
    sent = await marina.hear()
    assert (sent.file, sent.text) == (b"%PDF", "Segue")
    assert (await opened(shop, session, first)).content == b"%PDF"
    assert len(copies(shop, session)) == 1
    assert (await shop.act(session, "files", files={"file": ("a.png", b"x" * 100_001)})).status_code == 413


async def test_erasure_leaves_no_file_not_even_one_that_was_still_downloading(shop):
    marina, meta = shop.meta.customer(), shop.meta
    session, message = await received(shop, marina, b"JPEG")
    await opened(shop, session, message)
    started = meta.attempts["download"]
    meta.downloads.clear()
    try:
        await meta.deliver(marina.file(b"JPEG 2"))
        await eventually(lambda: meta.attempts["download"] > started)
        (await shop.stack.api.delete("/delete_contact", params={"phone": marina.phone})).raise_for_status()
        await eventually(lambda: not copies(shop, session))
    finally:
        meta.downloads.set()
    # Another contact's whole copy takes longer than the rest of that one.
    await opened(shop, *await received(shop, meta.customer(), b"JPEG"))
    await eventually(lambda: not copies(shop, session))


async def test_word_goes_through_meta_and_what_it_does_not_take_is_refused_at_upload(shop):
    marina = shop.meta.customer()
    session = await shop.taken_over(marina)
    refusal = await shop.act(session, "files", files={"file": ("fotos.zip", b"PK")})
    assert (refusal.status_code, refusal.json()["code"]) == (422, "unsupported_file")
    assert "docx" in refusal.json()["detail"]
    assert copies(shop, session) == []
    await shop.act(session, "files", files={"file": ("Orçamento.DOCX", b"PK")})
    assert (await marina.hear()).body["document"]["filename"] == "Orçamento.DOCX"


async def test_evolution_takes_any_file(shop):
    marina = shop.evolution.customer()
    await shop.act(await shop.taken_over(marina), "files", files={"file": ("plantão.zip", b"PK")})
    sent = await marina.hear()
    assert (sent.file, sent.body["fileName"]) == (b"PK", "plantão.zip")


async def test_a_download_that_evolution_fails_once_is_tried_again(shop):
    shop.evolution.failing_downloads = 1
    session, message = await received(shop, shop.evolution.customer(), b"JPEG")
    assert (await opened(shop, session, message)).content == b"JPEG"
    assert shop.evolution.failing_downloads == 0


async def test_a_say_steps_file_goes_out(provider):
    marina = provider.customer("boleto")
    await marina.say("Segunda via")
    await eventually(lambda: any(sent.file == b"%PDF" for sent in marina.inbox))
    assert any("Aqui está." in sent.text for sent in marina.inbox)
