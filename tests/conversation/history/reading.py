"""The routes of history and knowledge, as these tests call them."""

ORIGINS = ("whatsapp", "web_email", "web_phone")
WIFI = "o wifi vive caindo"


async def ask_history(stack, context, **params):
    return await stack.api.get(f"/user_history/{context}", params=params)


async def history(stack, context, **params):
    return (await ask_history(stack, context, **params)).raise_for_status().json()


async def refusal(stack, context, **params):
    response = await ask_history(stack, context, **params)
    return response.status_code, response.json().get("code")


def entries(page):
    return [entry for origin in ORIGINS for entry in page[origin]]


def said(page):
    """What customers wrote."""
    return [it["text"] for entry in entries(page) for it in entry["messages"] if it["author"] == "customer"]


async def upload(stack, context, documents=None, **rest):
    """Whether it changed. `documents` maps titles to texts."""
    listed = [{"title": title, "text": text} for title, text in (documents or {}).items()]
    body = {"id_context": context, "documents": listed, **rest}
    return (await stack.api.post("/receive_documents_db", json=body)).raise_for_status().json()["changed"]
