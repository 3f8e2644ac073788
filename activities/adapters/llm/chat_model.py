"""A chat model, through pydantic-ai. It takes seconds to import, so `Models` does so in a thread."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import ModelRequest, PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from activities.config import Config
from domain.errors import Invalid, Unavailable
from domain.llm.prompts import Prompt
from domain.session import Usage

Shape = TypeVar("Shape", bound=BaseModel)
Meter = Callable[[Usage], None]

OPENAI_HOST = "api.openai.com"
RETRY_SECONDS = 0.25
# Some servers ignore the limit on tokens.
MOST_CHARACTERS_A_TOKEN = 8

_PASSING = (exceptions.ModelConnectionError, exceptions.ModelServerError, exceptions.ModelUnavailableError)
# A provider's own message may quote the prompt, so it is never passed on.
_CAUSES: list[tuple[type[Exception] | tuple[type[Exception], ...], str]] = [
    (exceptions.ModelAuthenticationError, "The provider refused the API key"),
    (exceptions.ModelNotFoundError, "No such model: check PROSA_MODEL and PROSA_MODEL_BASE_URL"),
    (exceptions.ModelQuotaExceededError, "The account with the provider is out of credit"),
    (exceptions.ModelRateLimitError, "The provider's rate limit was reached"),
    (exceptions.ModelRequestRejectedError, "The provider rejected the request"),
    (_PASSING, "The provider failed or could not be reached"),
    (Exception, "The model's reply could not be read"),
]


class ChatModel:
    """Every fault is `Unavailable`. `meter` is told of each request, failed ones too."""

    def __init__(self, config: Config) -> None:
        self._model = _build(config.model, config.model_base_url or None, config.model_api)

    async def fill(self, shape: type[Shape], prompt: Prompt, max_tokens: int, meter: Meter) -> Shape:
        schema = shape.model_json_schema()
        tool = ToolDefinition(
            name="report", description=schema.pop("description"), parameters_json_schema=schema, kind="output"
        )
        asked = ModelRequestParameters(output_mode="tool", output_tools=[tool], allow_text_output=False)
        pieces = [piece async for piece in self._ask(prompt, asked, max_tokens, meter)]
        try:
            return shape.model_validate_json("".join(pieces))
        except ValidationError:
            raise Unavailable("model_failed", "The model's reply did not fit the schema") from None

    def write(self, prompt: Prompt, max_tokens: int, meter: Meter) -> AsyncGenerator[str]:
        return self._ask(prompt, ModelRequestParameters(), max_tokens, meter)

    async def _ask(
        self, prompt: Prompt, asked: ModelRequestParameters, max_tokens: int, meter: Meter
    ) -> AsyncGenerator[str]:
        """The one retry layer: once, for a passing fault, and only if no text has come."""
        for is_last in (False, True):
            try:
                async with aclosing(self._request(prompt, asked, max_tokens, meter)) as pieces:
                    async for piece in pieces:
                        is_last = True
                        yield piece
                return
            except Unavailable:
                raise
            except Exception as error:  # The SDKs let almost anything through from a garbled reply.
                if is_last or not isinstance(error, _PASSING):
                    cause = next(cause for kinds, cause in _CAUSES if isinstance(error, kinds))
                    status = getattr(error, "status_code", type(error).__name__)
                    raise Unavailable("model_failed", f"{cause} ({status})") from None
            await asyncio.sleep(RETRY_SECONDS)

    async def _request(
        self, prompt: Prompt, asked: ModelRequestParameters, max_tokens: int, meter: Meter
    ) -> AsyncGenerator[str]:
        """The text as it comes or, where a tool is asked for, the call's arguments at the end."""
        too_long = Unavailable("model_failed", "The model's reply ran past PROSA_MODEL_MAX_TOKENS")
        room = max_tokens * MOST_CHARACTERS_A_TOKEN
        meter(Usage(calls=1))
        async with model_request_stream(
            self._model,
            [ModelRequest.user_text_prompt(prompt.content, instructions=prompt.instructions)],
            model_settings=ModelSettings(max_tokens=max_tokens, max_retries=0, thinking=False),
            model_request_parameters=asked,
        ) as stream:
            try:
                async for event in stream:
                    match event:
                        case (
                            PartStartEvent(part=TextPart(content=text))
                            | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                        ):
                            if (room := room - len(text)) < 0:
                                raise too_long
                            if text and asked.allow_text_output:
                                yield text
            finally:
                meter(Usage(input_tokens=stream.usage.input_tokens, output_tokens=stream.usage.output_tokens))
        response = stream.get()
        if response.finish_reason == "length":
            raise too_long
        if response.finish_reason not in ("stop", "tool_call"):
            raise Unavailable("model_failed", "The model's reply was cut short")
        if not asked.allow_text_output:
            # A local server may not hold its model to the tool, and pass the same JSON on as text.
            yield response.tool_calls[0].args_as_json_str() if response.tool_calls else response.text or ""


def _build(name: str, base_url: str | None, api: str) -> Model:
    provider, _, model = name.partition(":")
    if provider not in ("openai", "anthropic", "ollama") or not model:
        raise Invalid(
            "model_misconfigured",
            f"PROSA_MODEL is {name!r}. Write openai:NAME, anthropic:NAME or ollama:NAME.",
        )
    if base_url and not base_url.startswith(("http://", "https://")):
        raise Invalid("model_misconfigured", "PROSA_MODEL_BASE_URL must begin with http:// or https://.")
    key = os.environ.get(key_name := f"{provider.upper()}_API_KEY")
    if not (key or base_url or provider == "ollama"):
        raise Invalid("model_misconfigured", f"PROSA_MODEL is {name!r}, but {key_name} is not set.")
    # The SDKs insist on a key, which a local server ignores.
    key = key or "none"
    if provider == "anthropic":
        return _anthropic(model, base_url, key)
    is_openai = urlsplit(base_url or f"https://{OPENAI_HOST}").netloc.endswith(OPENAI_HOST)
    if provider == "openai" and (api == "responses" or (is_openai and not api)):
        return _responses(model, base_url, key)
    return _chat_completions(provider, model, base_url, key)


def _anthropic(model: str, base_url: str | None, key: str) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AnthropicProvider(base_url=base_url, api_key=key)
    client.client.beta.messages  # noqa: B018 - the SDK would import this on the first call, on the event loop.
    return AnthropicModel(model, provider=client)


def _responses(model: str, base_url: str | None, key: str) -> Model:
    """OpenAI's models that always reason take tools only through this API."""
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    client = OpenAIProvider(base_url, key)
    client.client.responses  # noqa: B018 - as above.
    # Or else OpenAI would keep each response, where no erasure reaches it.
    settings = OpenAIResponsesModelSettings(openai_store=False)
    return OpenAIResponsesModel(model, provider=client, settings=settings)


def _chat_completions(provider: str, model: str, base_url: str | None, key: str) -> Model:
    """What compatible servers speak."""
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    client = (
        OllamaProvider(base_url or "http://127.0.0.1:11434/v1", key)
        if provider == "ollama"
        else OpenAIProvider(base_url, key)
    )
    client.client.chat.completions  # noqa: B018 - as above.
    # Or else half an answer, from a stream that a proxy closed, would pass for a whole one.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    # Ollama's models think unless told not to, and would spend all of their tokens on it.
    settings = OpenAIChatModelSettings(openai_reasoning_effort="none") if provider == "ollama" else None
    return OpenAIChatModel(model, provider=client, profile=profile, settings=settings)
