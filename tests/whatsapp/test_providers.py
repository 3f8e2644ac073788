import random
import time
from datetime import UTC, datetime

import pytest

from activities.adapters.media import MediaStore
from activities.adapters.whatsapp.client import WhatsApp
from activities.adapters.whatsapp.http import ProviderFailed
from activities.adapters.whatsapp.meta.templates import template_of
from activities.config import Config
from domain.errors import Invalid, NotFound
from domain.messages import Channel, Media, Message, MessageId, Sender, Template
from domain.whatsapp.failures import Remedy
from domain.whatsapp.outgoing import Reference
from domain.whatsapp.parts import Part, parts_of, split, width
from starters.dev.process import free_port
from tests.standins import evolution as errors
from tests.standins.evolution import Evolution
from tests.standins.meta import Meta
from tests.standins.provider import Fault, new_digits

REFERENCE = Reference(MessageId(thread="s", position=1), 0, 1)


class Line:
    """A client, its stand-in and one recipient whose window is open."""

    def __init__(self, provider, **settings):
        self.provider = provider
        given = {name.removeprefix("PROSA_").lower(): value for name, value in provider.env.items()}
        self.whatsapp = WhatsApp(Config(**given | {"max_media_bytes": 1000} | settings))
        channel = Channel.META if isinstance(provider, Meta) else Channel.EVOLUTION
        self.to = Sender(channel=channel, account=provider.customer().account, address=new_digits())
        self.client = self.whatsapp.providers[channel]
        if channel is Channel.META:
            provider.spoke_at[self.to.address] = time.time()

    async def send(self, file=b"", **content):
        message = Message(id=MessageId(thread="s", position=1), author="bot", at=datetime.now(UTC), **content)
        for part in parts_of(message, self.client.capabilities):
            await self.client.send(self.to, part, REFERENCE, file)
        assert self.provider.violations == []
        return [sent for sent in self.provider.sent if sent.to == self.to.address]

    async def remedy(self):
        with pytest.raises(ProviderFailed) as raised:
            await self.client.send(self.to, Part("oi"), REFERENCE, b"")
        return raised.value.failure.remedy


@pytest.fixture(scope="module")
async def lines():
    async with Meta() as meta, Evolution() as evolution:
        opened = []

        def line(name, **settings):
            provider = {"meta": meta, "evolution": evolution}[name]
            provider.reports = False
            opened.append(Line(provider, **settings))
            return opened[-1]

        yield line
        for each in opened:
            await each.whatsapp.close()


@pytest.mark.parametrize(
    ("text", "choices", "shape"),
    [
        ("Confirma?", ["Sim", "Não"], "button"),
        ("Resumo " * 200, ["Sim", "Não"], "list"),
        ("Qual?", ["Câmeras de segurança e alarmes monitorados", "Redes"], "list"),
        ("Qual?", list("ABCD"), "list"),
        ("Qual?", list("ABCDEFGHIJK"), None),
        ("Qual?", ["x" * 73, "y"], None),
    ],
)
async def test_choices_take_the_richest_form_that_meta_allows(lines, text, choices, shape):
    [sent] = await lines("meta").send(text=text, choices=choices)
    assert sent.body.get("interactive", {}).get("type") == shape
    assert len(sent.choices) == len(choices) if shape else f"2. {choices[1]}" in sent.text


async def test_choices_are_numbered_on_evolution(lines):
    [sent] = await lines("evolution").send(text="Confirma?", choices=["Sim", "Não"])
    assert sent.text == "Confirma?\n\n1. Sim\n2. Não"


async def test_long_text_is_cut_between_sentences_and_ends_with_its_choices(lines):
    sent = await lines("meta").send(text="Uma frase inteira. " * 500, choices=["Sim", "Não"])
    assert [(part.text[-8:], len(part.choices)) for part in sent] == [
        ("inteira.", 0),
        ("inteira.", 0),
        ("inteira.", 2),
    ]


def test_splitting_loses_no_character_and_breaks_no_emoji():
    chance = random.Random(4)
    for _ in range(60):
        alphabet = chance.sample(["a", "é", "🙂", " ", "\n", ". ", "palavra"], chance.randint(1, 4))
        text = "".join(chance.choices(alphabet, k=chance.randint(0, 9000)))
        pieces = split(text)
        assert all(0 < width(piece) <= 4096 for piece in pieces)
        assert "".join("".join(pieces).split()) == "".join(text.split())


async def test_a_template_goes_with_named_or_numbered_parameters(lines):
    line = lines("meta")
    line.provider.templates["aviso", "en"] = ["1", "2"]
    await line.send(template=Template(name="retomar_contato", language="pt-BR", params={"nome": "Ana\nLuz"}))
    sent = await line.send(template=Template(name="aviso", language="en", params={"2": "b", "1": "a"}))
    given = [[it["text"] for it in each.body["template"]["components"][0]["parameters"]] for each in sent]
    assert given == [["Ana Luz"], ["a", "b"]]


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("header-1", {"type": "text", "text": "x"}),
        ("header-loja", {"type": "text", "text": "x", "parameter_name": "loja"}),
        ("header-document", {"type": "document", "document": {"link": "x"}}),
    ],
)
def test_a_templates_header_and_buttons_get_their_own_parameters(name, header):
    template = Template(name="boleto", language="en", params={name: "x", "1": "Ana", "button-2": "881"})
    assert template_of(template)["components"] == [
        {"type": "header", "parameters": [header]},
        {"type": "body", "parameters": [{"type": "text", "text": "Ana"}]},
        {"type": "button", "sub_type": "url", "index": "1", "parameters": [{"type": "text", "text": "881"}]},
    ]


@pytest.mark.parametrize("name", ["meta", "evolution"])
async def test_a_caption_too_long_for_a_file_follows_it(lines, name):
    media = Media(kind="document", mime_type="application/pdf", filename="proposta.pdf")
    sent = await lines(name).send(b"%PDF", media=media, text="x" * 1025)
    assert [(each.file, len(each.text)) for each in sent] == [(b"%PDF", 0), (None, 1025)]


@pytest.mark.parametrize(
    ("name", "fault", "remedy"),
    [
        *(("meta", Fault(error=code), Remedy.RETRY) for code in (2, 4, 130429, 131056, 131000)),
        *(("meta", Fault(error=code), Remedy.GIVE_UP) for code in (100, 131026, 131047, 132001, 999999)),
        *(("meta", Fault(error=code), Remedy.HOLD) for code in (0, 190, 200, 368, 131042, 131048)),
        *(("meta", Fault(error=code), Remedy.HOLD) for code in ((100, 33), 131037, 131064)),
        ("meta", Fault(answer=False), Remedy.SETTLE),
        ("evolution", Fault(error=errors.DISCONNECTED), Remedy.HOLD),
        ("evolution", Fault(error=errors.THROTTLED), Remedy.RETRY),
        ("evolution", Fault(error=errors.NOT_ON_WHATSAPP), Remedy.GIVE_UP),
        ("evolution", Fault(error=errors.UNAUTHORISED), Remedy.HOLD),
        ("evolution", Fault(error=(502, "Bad Gateway")), Remedy.SETTLE),
    ],
)
async def test_each_failure_has_its_remedy(lines, name, fault, remedy):
    line = lines(name)
    line.provider.befall(fault, to=line.to.address)
    assert await line.remedy() is remedy


async def test_no_connection_is_not_sent_but_no_answer_is_unknown(lines):
    assert await lines("meta", meta_base_url=f"http://127.0.0.1:{free_port()}").remedy() is Remedy.RETRY
    line = lines("meta", send_timeout_seconds=0.1, settle_seconds=0.1)
    line.provider.befall(Fault(delay=1), to=line.to.address)
    assert await line.remedy() is Remedy.SETTLE


@pytest.mark.parametrize("name", ["meta", "evolution"])
async def test_a_file_is_fetched_only_within_the_size_limit(lines, name):
    line = lines(name)
    line.provider.files |= {"1": (b"x" * 1000, "image/png"), "2": (b"x" * 1001, "image/png")}
    source = "{}" if name == "meta" else '{{"key": {{"id": "{}"}}}}'
    assert len(await line.whatsapp.fetch(line.to, Media(kind="image", source=source.format(1)))) == 1000
    with pytest.raises(ProviderFailed, match="larger than"):
        await line.whatsapp.fetch(line.to, Media(kind="image", source=source.format(2)))


async def test_a_file_that_meta_no_longer_has_is_no_fault_of_the_account(lines):
    line = lines("meta")
    with pytest.raises(ProviderFailed) as raised:
        await line.whatsapp.fetch(line.to, Media(kind="image", source="404"))
    assert raised.value.failure.remedy is Remedy.GIVE_UP


async def test_the_check_finds_an_app_that_is_not_subscribed_to_the_business_account(lines, monkeypatch):
    line = lines("meta")
    assert "is subscribed" in await line.client.check([line.to.account])
    monkeypatch.setattr(line.provider, "subscribed", ["1"])
    with pytest.raises(Invalid, match="POST /800000000000001/subscribed_apps"):
        await line.client.check([line.to.account])


async def test_the_token_goes_to_no_other_host(lines, monkeypatch):
    line = lines("meta")
    async with Meta() as stranger:
        monkeypatch.setattr(line.provider, "media_url", stranger.url)
        with pytest.raises(ProviderFailed, match="no address of its own"):
            await line.whatsapp.fetch(
                line.to, Media(kind="image", source=line.provider.keep(b"x", "image/png"))
            )
        assert stranger.attempts["download"] == 0


@pytest.fixture(params=["folder", "s3"])
def media(request, tmp_path):
    if request.param == "folder":
        return MediaStore(str(tmp_path / "media"))
    import boto3

    endpoint = request.getfixturevalue("dynamodb_endpoint")
    boto3.Session().client("s3", endpoint_url=endpoint).create_bucket(
        Bucket=(bucket := f"media-{new_digits()}")
    )
    return MediaStore(f"s3://{bucket}/prosa")


async def test_erasure_takes_one_contacts_files_and_no_others(media):
    for path in ("c1/a", "c1/b", "c10/a", "c10/b"):
        await media.put(path, path.encode())
    for gone in ("c1", "c1/", "c10/b"):
        await media.erase(gone)
    assert await media.get("c10/a") == b"c10/a"
    for path in ("c1/a", "c1/b", "c10/b"):
        with pytest.raises(NotFound):
            await media.get(path)


@pytest.mark.parametrize("path", ["", "..", "c1/..", "c1/../c2", "/c1"])
async def test_a_path_cannot_leave_its_contact(tmp_path, path):
    with pytest.raises(Invalid):
        await MediaStore(str(tmp_path / "a" / "media")).get(path)
