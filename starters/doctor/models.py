"""The model, asked as a turn asks it: one that can write a sentence may still be unable to call a tool."""

import asyncio

from domain.dialogue.progress import Progress
from domain.errors import Unavailable
from domain.llm.prompts import to_understand
from domain.llm.proposal import Proposal
from domain.playbook.model import Playbook
from starters.settings import Settings

MESSAGE = "the thing stopped working, can somebody fix it?"
SHOP = {
    "id": "shop",
    "access": "public",
    "language": "en",
    "topics": [
        {"id": "order", "title": "Place an order", "examples": ["I want to buy one"]},
        {"id": "repair", "title": "Get a repair", "examples": ["mine is broken"]},
    ],
}


async def model(settings: Settings) -> str:
    from activities.adapters.llm.chat_model import ChatModel

    chat, prompt = ChatModel(settings), to_understand(Playbook.model_validate(SHOP), Progress(), [], MESSAGE)
    try:
        async with asyncio.timeout(settings.model_timeout_seconds):
            heard = await chat.fill(Proposal, prompt, settings.model_max_tokens, lambda _: None)
    except TimeoutError:
        raise Unavailable("model_failed", "No reply within PROSA_MODEL_TIMEOUT_SECONDS.") from None
    if heard.topic != "repair":
        return f"{settings.model} answers, but took a plain request for a repair as '{heard.intent}'."
    return f"{settings.model} answers, and understands a plain request."
