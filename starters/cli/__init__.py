"""The `prosa` command. Each subcommand is imported only when it runs, so that help comes at once."""

import os
import sys
from importlib.metadata import version
from typing import NoReturn

from cyclopts import App, Group
from dotenv import load_dotenv

from domain.errors import ProsaError

COMMANDS = {
    "Develop": [
        ("dev", "dev:dev", "Run the whole system on this machine."),
        ("chat", "chat:chat", "Talk to a running system from the terminal."),
        ("init", "playbook.init:init", "Start a playbook folder."),
        ("check", "playbook.check:check", "Validate playbooks and run their scripted conversations."),
        ("evaluate", "playbook.evaluate:evaluate", "Measure how well a playbook understands messages."),
        ("schema", "playbook.schema:schema", "Print the playbook's JSON Schema, for editors."),
    ],
    "Run": [
        ("serve", "operations.serve:serve", "Run the HTTP API."),
        ("worker", "operations.worker:worker", "Run a Temporal worker."),
    ],
    "Administer": [
        ("operator", "team:app", "Manage the people who answer handoffs."),
        ("talk-token", "team:talk_tokens", "Manage tokens that talk in named contexts only."),
        ("users", "access.users:app", "Manage the directory of users."),
        ("outreach", "outreach:app", "Write to customers first."),
        ("history", "history:app", "Export conversations."),
        ("doctor", "operations.doctor:doctor", "Check every configured service."),
        ("backup", "operations.backup:backup", "Back up the SQLite store and the files."),
        ("restore", "operations.backup:restore", "Put a backup in place."),
        ("resume", "operations.resume:resume", "Restart open conversations from the store."),
        (
            "codec-url",
            "operations.codec_url:print_codec_url",
            "Print the address that makes Temporal's UI readable.",
        ),
    ],
}

app = App(
    name="prosa",
    version=lambda: version("prosa"),
    help="Durable WhatsApp and web conversations.",
    help_format="plaintext",
)
for title, commands in COMMANDS.items():
    group = Group.create_ordered(title)
    for position, (name, path, summary) in enumerate(commands):
        app.command(f"starters.cli.{path}", name=name, help=summary, group=group, sort_key=position)


def main() -> None:
    try:
        load_dotenv(".env", encoding="utf-8-sig")
    except UnicodeDecodeError:
        _fail("The file .env is not UTF-8. Save it as UTF-8 and try again.")
    try:
        app()
    except ProsaError as error:
        _fail(error.detail)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would flush to it again at exit.
        os._exit(1)
    except ValueError as error:
        from pydantic import ValidationError

        if not (isinstance(error, ValidationError) and error.title.endswith("Settings")):
            raise
        # Pydantic's own message quotes the values, which may be secrets.
        _fail(
            "\n".join(
                f"PROSA_{str(problem['loc'][0]).upper()}: {problem['msg']}"
                if problem["loc"]
                else problem["msg"]
                for problem in error.errors()
            )
        )


def _fail(message: str) -> NoReturn:
    sys.exit(f"prosa: {message}")
