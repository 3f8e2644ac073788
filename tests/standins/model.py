"""A loopback provider: OpenAI's Responses, Chat Completions and transcriptions, and Anthropic's Messages."""

import asyncio
import json
import re
import socket
import time
from collections import deque
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

KEY = "example-model-key"
# OpenAI's reasons always. The compatible server's is not one that any SDK knows.
MODELS = {
    "openai": "openai:gpt-6.2-sol",
    "compatible": "openai:local",
    "ollama": "ollama:qwen3",
    "anthropic": "anthropic:claude-haiku-4-5",
}
# Those whose end OpenAI's SDK announces.
ENDING = ("gpt-4", "whisper-1")
AUDIO_FORMATS = ("flac", "m4a", "mp3", "mp4", "mpeg", "mpga", "oga", "ogg", "wav", "webm")
# Each status's error type at OpenAI and at Anthropic.
ERRORS = {
    400: ("invalid_request_error", "invalid_request_error"),
    401: ("invalid_api_key", "authentication_error"),
    404: ("model_not_found", "not_found_error"),
    429: ("rate_limit_exceeded", "rate_limit_error"),
    500: ("server_error", "api_error"),
    503: ("server_error", "overloaded_error"),
}


@dataclass
class Reply:
    """What the model does with one request.

    With neither `text` nor `report` it is a dull but honest model: it finds every message unclear, writes
    no query, answers with the first passage, and hears in a voice note its bytes, read as text.
    """

    text: str | None = None
    # The tool call's arguments: a dict, or a string that is sent as it is.
    report: dict | str | None = None
    status: int = 200
    # Seconds before the first token, and between tokens.
    delay: float = 0
    pace: float = 0
    # After this many tokens it waits for `resume`, and then goes on or, as `ending` says, breaks off.
    pause_after: int | None = None
    resume: asyncio.Event | None = None
    # "cut" drops the connection, "closed" ends the body cleanly, "garbled" sends what is not JSON.
    ending: str | None = None


@dataclass
class Call:
    """One request. `kind` is "understand", "query", "answer" or "transcribe"."""

    protocol: str
    kind: str
    body: dict
    at: float = field(default_factory=time.time)
    token_times: list = field(default_factory=list)
    # Whether its response is over, and whether that is because Prosa hung up.
    ended: bool = False
    abandoned: bool = False

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False, default=repr)

    @property
    def content(self):
        """The JSON that Prosa sent as the user's message."""
        content = self.messages[-1]["content"]
        return json.loads(content if isinstance(content, str) else content[-1]["text"])

    @property
    def messages(self):
        return self.body.get("input" if self.protocol == "responses" else "messages")

    @property
    def max_tokens(self):
        names = ("max_output_tokens", "max_completion_tokens", "max_tokens")
        return next(filter(None, map(self.body.get, names)), None)


class Model:
    """`async with` it, and give its `env()` to Prosa.

    Replies queued by `will` are used in order; then `chaos`, if set, is asked for a `Reply` or None.
    `violations` lists the requests that broke the provider's rules, which a test expects to be empty.
    """

    def __init__(self):
        self.calls, self.violations, self.chaos = [], [], None
        self.queued = deque()

    async def __aenter__(self):
        listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = Starlette(
            routes=[
                Route("/v1/chat/completions", self._chat, methods=["POST"]),
                Route("/v1/responses", self._chat, methods=["POST"]),
                Route("/v1/messages", self._chat, methods=["POST"]),
                Route("/v1/audio/transcriptions", self._transcribe, methods=["POST"]),
            ]
        )

        async def with_transport(scope, receive, send):
            await app({**scope, "transport": send.__self__.transport}, receive, send)

        options = {"timeout_keep_alive": 600, "timeout_graceful_shutdown": 1, "lifespan": "off", "ws": "none"}
        self._server = uvicorn.Server(
            uvicorn.Config(with_transport, log_config=None, access_log=False, **options)
        )
        self._server.capture_signals = nullcontext
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return self

    async def __aexit__(self, *_):
        self._server.should_exit = True
        await self._serving

    def env(self, provider="openai"):
        return {
            "PROSA_MODEL": MODELS[provider],
            "PROSA_MODEL_API": "responses" if provider == "openai" else "",
            "PROSA_MODEL_BASE_URL": self.url if provider == "anthropic" else f"{self.url}/v1",
            f"{MODELS[provider].partition(':')[0].upper()}_API_KEY": KEY,
        }

    @property
    def transcription_env(self):
        return {"PROSA_TRANSCRIPTION_URL": f"{self.url}/v1", "PROSA_TRANSCRIPTION_API_KEY": KEY}

    def will(self, *replies):
        self.queued.extend(replies)

    def _take(self, call, request, broken):
        self.calls.append(call)
        if request.headers.get("authorization") != f"Bearer {KEY}" and not (
            call.protocol == "anthropic" and request.headers.get("x-api-key") == KEY
        ):
            return Reply(status=401)
        if broken:
            self.violations.append(broken)
            return Reply(status=400)
        return self.queued.popleft() if self.queued else (self.chaos and self.chaos(call)) or Reply()

    async def _transcribe(self, request):
        async with request.form() as form:
            file = form["file"]
            body = {**form, "file": await file.read()}
        model = body.get("model", "")
        rules = {
            "no model, or one that is ending": model and not model.startswith(ENDING),
            "bad file name": file.filename.rpartition(".")[2] in AUDIO_FORMATS,
            "wrong language field": ("language" if model == "gpt-transcribe" else "languages[]") not in body,
        }
        call = Call("openai", "transcribe", body)
        reply = self._take(call, request, _first_broken(rules))
        await asyncio.sleep(reply.delay)
        if reply.resume:
            await reply.resume.wait()
        call.ended = True
        if reply.status != 200:
            return _refusal(call, reply.status)
        if reply.ending:
            return Response("<html>")
        return JSONResponse(
            {"text": body["file"].decode(errors="replace") if reply.text is None else reply.text}
        )

    async def _chat(self, request):
        body = await request.json()
        protocol = {"/v1/messages": "anthropic", "/v1/responses": "responses"}.get(request.url.path, "openai")
        tools = json.dumps(body.get("tools") or "")
        call = Call(
            protocol, "query" if '"sql"' in tools else "understand" if "intent" in tools else "answer", body
        )
        reply = self._take(call, request, _broken_rule(call, request))
        if reply.status != 200:
            await asyncio.sleep(reply.delay)
            call.ended = True
            return _refusal(call, reply.status)
        return StreamingResponse(_stream(call, reply, request), media_type="text/event-stream")


def _broken_rule(call, request):
    body, is_anthropic = call.body, call.protocol == "anthropic"
    model, is_chat = body.get("model", ""), call.protocol == "openai"
    roles = ("user", "assistant") if is_anthropic else ("system", "developer", "user", "assistant")
    rules = {
        "no model, or one that is ending": model and not model.startswith(ENDING),
        "tools need the Responses API": not (is_chat and model.startswith("gpt-6.2") and body.get("tools")),
        "a compatible server has no Responses API": is_chat or model not in ("local", "qwen3"),
        "Ollama would think": model != "qwen3" or body.get("reasoning_effort") == "none",
        "this model always reasons": body.get("reasoning", {}).get("effort") not in ("none", "minimal"),
        "the response would be kept": call.protocol != "responses" or body.get("store") is False,
        "too few tokens": body.get("max_output_tokens", 16) >= 16,
        "not streamed": body.get("stream"),
        "bad messages": call.messages and all(it["role"] in roles and it["content"] for it in call.messages),
        "no max_tokens": call.max_tokens or not is_anthropic,
        "no anthropic-version": "anthropic-version" in request.headers or not is_anthropic,
        "bad tool": all(
            (tool["input_schema"] if is_anthropic else tool.get("function", tool)["parameters"])["type"]
            == "object"
            for tool in body.get("tools", [])
        ),
    }
    return _first_broken(rules)


def _first_broken(rules):
    return next((name for name, holds in rules.items() if not holds), None)


def _refusal(call, status):
    # Providers do quote the request in their errors.
    message = f"Refused: {call.text[-300:]}"
    openai, anthropic = ERRORS[status]
    if call.protocol == "anthropic":
        body = {"type": "error", "error": {"type": anthropic, "message": message}}
    else:
        body = {"error": {"message": message, "type": openai, "param": None, "code": openai}}
    return JSONResponse(body, status, {"Retry-After": "20"} if status == 429 else {})


async def _stream(call, reply, request):
    tool, text = None, reply.text
    if call.kind != "answer" and text is None:
        dull = {"sql": None} if call.kind == "query" else {"intent": "unclear"}
        declared, report = call.body["tools"][0], reply.report or dull
        tool = declared.get("function", declared)["name"]
        text = report if isinstance(report, str) else json.dumps(report)
    elif text is None:
        text = call.content["passages"][0]["text"]
    tokens = re.findall(r"\s*\S+", text)
    kept = tokens[: call.max_tokens]
    dialect = {"anthropic": _Anthropic, "responses": _Responses, "openai": _OpenAI}[call.protocol](call, tool)
    try:
        await asyncio.sleep(reply.delay)
        yield dialect.start()
        for position, token in enumerate(kept):
            if position == reply.pause_after:
                if reply.resume:
                    await reply.resume.wait()
                if reply.ending == "cut":
                    request.scope["transport"].abort()
                elif reply.ending == "garbled":
                    yield "event: content_block_delta\ndata: <html>\n\n"
                if reply.ending:
                    return
            call.token_times.append(time.time())
            yield dialect.token(token)
            await asyncio.sleep(reply.pace)
        yield dialect.end(len(kept), is_whole=kept == tokens)
    except asyncio.CancelledError:
        call.abandoned = True
        raise
    finally:
        call.ended = True


class _OpenAI:
    def __init__(self, call, tool):
        self.call, self.tool = call, tool

    def start(self):
        if not self.tool:
            return self._delta({"role": "assistant", "content": ""})
        function = {"name": self.tool, "arguments": ""}
        started = {"index": 0, "id": "call_1", "type": "function", "function": function}
        return self._delta({"role": "assistant", "content": None, "tool_calls": [started]})

    def token(self, text):
        arguments = {"tool_calls": [{"index": 0, "function": {"arguments": text}}]}
        return self._delta(arguments if self.tool else {"content": text})

    def end(self, count, *, is_whole):
        frames = self._delta({}, "length" if not is_whole else "tool_calls" if self.tool else "stop")
        if self.call.body.get("stream_options", {}).get("include_usage"):
            read = len(self.call.text) // 4
            usage = {"prompt_tokens": read, "completion_tokens": count, "total_tokens": read + count}
            frames += self._chunk(choices=[], usage=usage)
        return frames + "data: [DONE]\n\n"

    def _delta(self, delta, reason=None):
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": reason}])

    def _chunk(self, **content):
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": int(self.call.at)}
        return f"data: {json.dumps(head | {'model': self.call.body['model']} | content)}\n\n"


class _Responses:
    def __init__(self, call, tool):
        self.call, self.tool, self.sent = call, tool, count()

    def start(self):
        item = {"type": "message", "role": "assistant", "content": []}
        if self.tool:
            item = {"type": "function_call", "call_id": "call_1", "name": self.tool, "arguments": ""}
        item |= {"id": "item_1", "status": "in_progress"}
        return self._status("created", "in_progress") + self._event(
            "output_item.added", output_index=0, item=item
        )

    def token(self, text):
        place = {"item_id": "item_1", "output_index": 0, "delta": text}
        if self.tool:
            return self._event("function_call_arguments.delta", **place)
        return self._event("output_text.delta", content_index=0, logprobs=[], **place)

    def end(self, count, *, is_whole):
        read, status = len(self.call.text) // 4, "completed" if is_whole else "incomplete"
        usage = {"input_tokens": read, "output_tokens": count, "total_tokens": read + count}
        usage |= {
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }
        cut = None if is_whole else {"reason": "max_output_tokens"}
        return self._status(status, status, usage=usage, incomplete_details=cut)

    def _status(self, kind, status, **more):
        head = {"id": "resp_1", "object": "response", "created_at": int(self.call.at), "status": status}
        return self._event(kind, response=head | {"model": self.call.body["model"], "output": []} | more)

    def _event(self, kind, **content):
        return _event(f"response.{kind}", sequence_number=next(self.sent), **content)


class _Anthropic:
    def __init__(self, call, tool):
        self.call, self.tool = call, tool

    def start(self):
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.call.body["model"]}
        message |= {"content": [], "stop_reason": None, "stop_sequence": None}
        message["usage"] = {"input_tokens": len(self.call.text) // 4, "output_tokens": 1}
        block = {"type": "tool_use", "id": "toolu_1", "name": self.tool, "input": {}}
        return (
            _event("message_start", message=message)
            + _event(
                "content_block_start",
                index=0,
                content_block=block if self.tool else {"type": "text", "text": ""},
            )
            + _event("ping")
        )

    def token(self, text):
        delta = (
            {"type": "input_json_delta", "partial_json": text}
            if self.tool
            else {"type": "text_delta", "text": text}
        )
        return _event("content_block_delta", index=0, delta=delta)

    def end(self, count, *, is_whole):
        reason = "max_tokens" if not is_whole else "tool_use" if self.tool else "end_turn"
        delta = {"stop_reason": reason, "stop_sequence": None}
        return (
            _event("content_block_stop", index=0)
            + _event("message_delta", delta=delta, usage={"output_tokens": count})
            + _event("message_stop")
        )


def _event(kind, **content):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **content})}\n\n"
