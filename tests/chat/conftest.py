import json
import secrets
from contextlib import asynccontextmanager

import pytest

PLAYBOOKS = {
    "loja.yaml": """
id: loja
name: Loja <b>Boa</b>
description: Redes para empresas.
access: public
topics:
  - id: redes
    title: Redes
    questions: [{id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [Urgente, Sem pressa]}]
collect: [{id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}]
""",
    "clinica.yaml": """
id: clinica
access: public
topics:
  - id: exame
    title: Exame
    questions:
      - {id: pedido, label: Pedido, ask: "Mande uma foto do pedido.", type: file}
      - {say: "Veja o preparo.", file: preparo.txt}
      - {id: dia, label: Dia, ask: "Para que dia?", type: choice, options: [Hoje, Amanhã]}
""",
    "preparo.txt": "Jejum de 8 horas",
    "shop.yaml": "{id: shop, access: public, language: en}",
    "interno.yaml": """
id: interno
name: Ajuda interna
description: Projeto sigiloso
access: members
topics: [{id: fusao, title: Fusão sigilosa}]
""",
}


@pytest.fixture(scope="package")
async def stack(start_stack):
    env = {"PROSA_CHAT_VISITORS_PER_HOUR": 20, "PROSA_CHAT_MESSAGES_PER_MINUTE": 10}
    async with start_stack(playbooks=PLAYBOOKS, env=env) as stack:
        yield stack


async def frames(response):
    response.raise_for_status()
    async for line in response.aiter_lines():
        if line.startswith("data: "):
            yield json.loads(line.removeprefix("data: "))


class Visitor:
    def __init__(self, http, context):
        self.http, self.base = http, f"/chat/{context}"

    async def post(self, text, **more):
        body = {"text": text, "message_id": secrets.token_hex(8), **more}
        return await self.http.post(f"{self.base}/messages", json=body)

    async def say(self, text, **more):
        return [frame async for frame in frames(await self.post(text, **more))][-1]

    async def attach(self, name, content, **more):
        data = {"message_id": secrets.token_hex(8), **more}
        return await self.http.post(f"{self.base}/files", files={"file": (name, content)}, data=data)

    @asynccontextmanager
    async def feed(self):
        async with self.http.stream("GET", f"{self.base}/feed") as response:
            yield frames(response)

    async def view(self):
        async with self.feed() as views:
            return await anext(views)


@pytest.fixture
def visit(stack):
    """A new visitor, from an address of their own behind a proxy."""

    async def visit(context="loja"):
        http = stack.client()
        http.headers["X-Forwarded-For"] = f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"
        token = (await http.post(f"/chat/{context}/visitors")).raise_for_status().json()["token"]
        http.headers["Authorization"] = f"Bearer {token}"
        return Visitor(http, context)

    return visit
