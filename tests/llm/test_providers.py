"""The adapter against each wire protocol, with no Prosa running."""

from contextlib import aclosing

import pytest

from activities.adapters.llm.chat_model import ChatModel
from activities.adapters.llm.transcription import Transcriber
from activities.config import Config
from domain.errors import Invalid, Unavailable
from domain.llm.prompts import Prompt
from domain.llm.proposal import Proposal
from domain.session import Usage
from starters.settings import Settings
from tests.standins.model import KEY, MODELS, Reply

PROMPT = Prompt("Be brief.", "My secret is 4711.")


class Client:
    def __init__(self, config):
        self.chat, self.usage = ChatModel(config), Usage()

    def meter(self, usage):
        self.usage += usage

    async def fill(self):
        return await self.chat.fill(Proposal, PROMPT, 20, self.meter)

    async def write(self):
        async with aclosing(self.chat.write(PROMPT, 20, self.meter)) as pieces:
            return [piece async for piece in pieces]


@pytest.fixture(params=MODELS)
def client(request, model, monkeypatch):
    for name, value in model.env(request.param).items():
        monkeypatch.setenv(name, value)
    return Client(Settings())


async def test_text_comes_token_by_token_and_is_metered(client, model):
    model.will(Reply("Um dois três."))
    assert await client.write() == ["Um", " dois", " três."]
    assert (client.usage.calls, client.usage.output_tokens) == (1, 3)
    assert client.usage.input_tokens == len(model.calls[0].text) // 4
    assert model.calls[0].max_tokens == 20
    assert "Be brief." in model.calls[0].text


async def test_an_understanding_comes_as_a_tool_call_or_as_the_same_json(client, model):
    model.will(Reply(report={"intent": "topic", "topic": "redes"}), Reply('{"intent": "person"}'))
    assert await client.fill() == Proposal(intent="topic", topic="redes")
    assert await client.fill() == Proposal(intent="person")


async def test_a_passing_fault_is_retried_once(client, model):
    model.will(Reply(status=503), Reply("Sim."), Reply(status=500), Reply(status=500))
    assert await client.write() == ["Sim."]
    with pytest.raises(Unavailable, match="500"):
        await client.write()
    assert len(model.calls) == client.usage.calls == 4


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=429), "rate limit"),
        (Reply(status=401), "API key"),
        (Reply(status=404), "PROSA_MODEL"),
        (Reply("a b c d", pause_after=2, ending="cut"), "failed"),
        (Reply("a b c d", pause_after=2, ending="closed"), "failed|cut short"),
        (Reply("a b c d", pause_after=2, ending="garbled"), "could not be read"),
        (Reply("a " * 21), "MAX_TOKENS"),
        (Reply("a" * 1000), "MAX_TOKENS"),
    ],
)
async def test_other_faults_are_named_and_not_retried(client, model, reply, cause):
    model.will(reply)
    with pytest.raises(Unavailable, match=cause) as fault:
        await client.write()
    assert "4711" not in fault.value.detail
    assert len(model.calls) == 1


@pytest.mark.parametrize("reply", [Reply(report="{{"), Reply(report={"intent": "confirm"}), Reply("Claro!")])
async def test_nonsense_is_a_fault_whose_tokens_still_count(client, model, reply):
    model.will(reply)
    with pytest.raises(Unavailable, match="schema"):
        await client.fill()
    assert client.usage.output_tokens > 0


@pytest.mark.parametrize(
    ("name", "url", "cause"),
    [
        ("opnai:gpt-6-luna", "", "Write openai:NAME"),
        ("gpt-6-luna", "", "Write openai:NAME"),
        ("anthropic:claude-haiku-4-5", "", "ANTHROPIC_API_KEY is not set"),
        ("openai:llama3", "127.0.0.1:11434", "http://"),
    ],
)
def test_a_wrong_setting_is_named(name, url, cause, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    with pytest.raises(Invalid, match=cause):
        ChatModel(Config(model=name, model_base_url=url))


@pytest.mark.parametrize(
    ("url", "api"),
    [("", "Responses"), ("https://eu.api.openai.com/v1", "Responses"), ("http://127.0.0.1:8080/v1", "Chat")],
)
def test_only_openai_itself_is_spoken_to_through_responses(url, api, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    built = ChatModel(Config(model="openai:gpt-6-luna", model_base_url=url))._model
    assert type(built).__name__ == f"OpenAI{api}Model"


@pytest.mark.parametrize(
    ("named", "hint"), [({}, "languages[]"), ({"transcription_model": "small"}, "language")]
)
async def test_a_transcriber_is_told_the_language_in_its_own_field(model, named, hint):
    config = Config(transcription_url=f"{model.url}/v1", transcription_api_key=KEY, **named)
    assert await Transcriber(config).transcribe(b"oi", "audio/ogg", "pt-BR") == "oi"
    assert model.calls[0].body[hint] == "pt"
