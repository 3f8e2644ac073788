"""`prosa chat`."""

import io
import readline
import secrets
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx
from rich.console import Console
from rich.text import Text

from domain.errors import Invalid, NotFound, ProsaError, Unavailable
from starters.cli.connection import api_client, list_all

DEMO_CONTEXT = "vendas"
HANDED_OFF = ("HANDOFF_PENDING", "HUMAN")
PROMPT = "you › "
POLL_SECONDS = 0.5


def chat(
    context: str | None = None,
    /,
    *,
    phone: str | None = None,
    lid: str | None = None,
    email: str | None = None,
    data_dir: Path | None = None,
) -> None:
    """Talk to a running system from the terminal, as a customer. Each line is a message.

    Parameters
    ----------
    context
        The playbook's id. Not needed for the demo, or when there is only one.
    phone
        Write from this phone. With no phone, lid or email you are a new contact each time.
    lid
        Write from this WhatsApp LID.
    email
        Write as this signed-in web user.
    data_dir
        The data folder of the `prosa dev` to talk to.
    """
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with api_client(data_dir) as api:
        context = context or _default_context(api)
        if not (phone or lid or email):
            lid = f"terminal-{secrets.token_hex(4)}"
        given = {"phone": phone, "wpp_lid": lid, "email": email}
        sender = {name: value for name, value in given.items() if value}
        Chat(api, context, sender).run()


def _default_context(api: httpx.Client) -> str:
    ids: list[str] = [context["id"] for context in list_all(api, "/list_contexts")]
    if len(ids) == 1:
        return ids[0]
    if DEMO_CONTEXT in ids:
        return DEMO_CONTEXT
    raise Invalid("which_context", f"Name the context to talk to: {', '.join(ids) or 'there is none yet'}.")


class Chat:
    def __init__(self, api: httpx.Client, context: str, sender: dict[str, str]) -> None:
        self.api = api
        self.context = context
        self.sender = sender
        self.console = Console(highlight=False, soft_wrap=True)
        self.interactive = sys.stdin.isatty()
        self.choices: list[str] = []
        self.state: str | None = None
        # The session whose operator may speak at any moment, and what of it is on the screen.
        self.handed_off: str | None = None
        self.shown: set[str] = set()
        self.screen = threading.Lock()
        self.ended = threading.Event()

    def run(self) -> None:
        if self.interactive:
            self._note(f"Talking to {self.context} as {', '.join(self.sender.values())}. Ctrl-D leaves.")
        listener = threading.Thread(target=self._listen)
        listener.start()
        try:
            with suppress(EOFError, KeyboardInterrupt):
                while True:
                    if line := input(PROMPT if self.interactive else "").strip("\ufeff \t\r"):
                        self._say(line)
        finally:
            self.ended.set()
            listener.join()

    def _say(self, line: str) -> None:
        numbered = {str(number): choice for number, choice in enumerate(self.choices, 1)}
        # Among choices such as 5, 2 and 1, a typed 1 means 1.
        message = line if line in self.choices else numbered.get(line, line)
        with self.screen:
            if not self.interactive:
                self._show("you", line, "bold")
            try:
                body = {"id_context": self.context, "message": message, **self.sender}
                answer = self.api.post("/block_streaming", json=body).json()
            except ProsaError as error:
                if not self.interactive or isinstance(error, NotFound):
                    raise
                self._note(error.detail)
                return
            self.choices = answer["choices"]
            if answer["reply"]:
                self._show("bot", answer["reply"], "bold cyan")
            for number, choice in enumerate(self.choices, 1):
                self.console.print(Text.assemble((f"{number:>7}. ", "cyan"), choice))
            self._track(answer["session_id"], answer["state"])

    def _listen(self) -> None:
        while not self.ended.wait(POLL_SECONDS):
            # A restart of Prosa costs only a few polls.
            with self.screen, suppress(Unavailable, NotFound):
                if self.handed_off:
                    self._catch_up(self.handed_off)

    def _catch_up(self, session_id: str) -> None:
        # The state is read first, so that no reply written just before a close is missed.
        session = self.api.get(f"/api/sessions/{session_id}").json()
        replies = {
            message["id"]: message["text"]
            for message in list_all(self.api, f"/api/sessions/{session_id}/messages")
            if message["author"] == "operator" and message["id"] not in self.shown
        }
        if not replies and session["state"] == self.state:
            return
        if self.interactive:
            print("\r\033[K", end="")
        for text in replies.values():
            self._show(session["owner"] or "operator", text, "bold green")
        self.shown.update(replies)
        self._track(session_id, session["state"])
        if self.interactive:
            # After Enter, readline's buffer still holds the line that was sent.
            typed = readline.get_line_buffer()
            print(PROMPT + ("" if typed.endswith("\n") else typed), end="", flush=True)

    def _track(self, session_id: str | None, state: str | None) -> None:
        if state and state != self.state:
            self._note(f"[{state}]")
        self.state = state
        self.handed_off = session_id if state in HANDED_OFF else None

    def _show(self, author: str, text: str, style: str) -> None:
        label = f"{author} › "
        printable = "".join(character for character in text if character >= " " or character in "\n\t")
        self.console.print(Text.assemble((label, style), printable.replace("\n", "\n" + " " * len(label))))

    def _note(self, text: str) -> None:
        self.console.print(Text(text, "dim"))
