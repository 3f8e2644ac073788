"""Customers who talk over HTTP. They repeat a request under the same id until its answer is whole."""

import asyncio
import base64
import json
import time

from tests.chaos.people import Person, Stalled


class Caller(Person):
    """Behind a gateway, on the talking routes."""

    async def ask(self, text, phrase, *, file=None):
        line = {"text": text, "gate": False, "posted": time.time(), "acknowledged": None, "deliveries": 0}
        self.record.lines.append(line)
        id = f"{self.name}M{len(self.record.lines)}"
        while not line["acknowledged"] or self.rng.random() < 0.15:
            if answer := _answer_in(await self._post(text, id, file)):
                line |= {"acknowledged": time.time(), "reply": answer["reply"]}
                line["deliveries"] += 1
                self.record.addresses.append(answer["session_id"])
            self.crowd.keep_waiting(f"{text!r} was never answered")
            await asyncio.sleep(0.2)
        if phrase not in (line["reply"] or ""):
            raise Stalled(f"waited for {phrase!r}, and heard {line['reply']!r}")

    async def _post(self, text, id, file):
        body = {"id_context": self.record.context, "email": self.email, "message": text, "message_id": id}
        if file:
            body["file"] = {"name": "pedido.jpg", "base64": base64.b64encode(file).decode()}
        route = self.rng.choice(["block", "sentence", "token"])
        return await self.request("admin", "POST", f"/{route}_streaming", json=body)


class Visitor(Caller):
    """In the web chat."""

    _headers = None

    async def _post(self, text, id, file):
        chat, form = f"/chat/{self.record.context}", {"text": text, "message_id": id}
        if not self._headers:
            token = (await self.request("admin", "POST", f"{chat}/visitors")).json()["token"]
            self._headers = {"Authorization": f"Bearer {token}"}
        body = {"data": form, "files": {"file": ("pedido.jpg", file)}} if file else {"json": form}
        path = f"{chat}/{'files' if file else 'messages'}"
        return await self.request("admin", "POST", path, headers=self._headers, **body)


def _answer_in(response):
    """The finished turn, or None for a stream that ended without one."""
    if not response.is_success:
        raise Stalled(f"was refused: {response.text}")
    if "json" in response.headers["content-type"]:
        return response.json()
    frames = [line.removeprefix("data: ") for line in response.text.splitlines() if line.startswith("data: ")]
    return next((frame for frame in map(json.loads, frames) if "session_id" in frame), None)
