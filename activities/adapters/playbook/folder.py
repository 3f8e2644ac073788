"""The folder of playbooks, held in memory."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

import structlog

from activities.adapters.knowledge.documents import KNOWLEDGE_SUFFIXES
from activities.adapters.knowledge.files import read_knowledge
from activities.adapters.playbook.files import BrokenFiles, YamlFile
from activities.adapters.playbook.neighbours import missing_neighbours
from activities.adapters.topics.classifier import classifier_of
from domain.errors import ProsaError
from domain.knowledge.sources import KeptDocument
from domain.messages import Channel
from domain.playbook.model import Playbook

log = structlog.get_logger()


def yaml_files(folder: Path, *, scripts: bool) -> list[Path]:
    """The folder's scripts (`*.test.yaml`) or its playbooks (the rest), without editors' hidden files."""
    return [
        path
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() in (".yaml", ".yml") and path.stem.lower().endswith(".test") == scripts
    ]


@dataclass
class _Contents:
    """One reading of the folder."""

    playbooks: dict[str, Playbook] = field(default_factory=dict)
    files: dict[str, YamlFile] = field(default_factory=dict)
    documents: dict[str, list[KeptDocument]] = field(default_factory=dict)
    accounts: dict[tuple[str, str], Playbook] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def add(self, file: YamlFile) -> None:
        playbook = file.read(Playbook)
        if playbook.id in self.playbooks:
            raise BrokenFiles(file.problem(["id"], f"another playbook already has the id '{playbook.id}'"))
        self.playbooks[playbook.id], self.files[playbook.id] = playbook, file
        for channel, accounts in playbook.channels:
            for position, account in enumerate(accounts):
                if (first := self.accounts.setdefault((channel, account), playbook)) is not playbook:
                    cause = f"'{account}' already leads to '{first.id}'"
                    self.problems.append(file.problem(["channels", channel, position], cause))
        self.problems += (file.problem(*found) for found in missing_neighbours(playbook, file.path.parent))
        # Fitted now, so that no customer waits for it.
        classifier_of(playbook)
        self.documents[playbook.id] = []
        for position, name in enumerate(playbook.knowledge):
            try:
                self.documents[playbook.id] += read_knowledge(file.path.parent, name, playbook.language)
            except ProsaError as error:
                self.problems.append(file.problem(["knowledge", position], error.detail))


class Playbooks:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.reload()

    def get(self, id: str) -> Playbook | None:
        return self._contents.playbooks.get(id)

    def all(self) -> list[Playbook]:
        return list(self._contents.playbooks.values())

    def file_of(self, playbook: Playbook) -> YamlFile:
        return self._contents.files[playbook.id]

    def for_account(self, channel: Channel, account: str) -> Playbook | None:
        """The playbook that a business number leads to."""
        return self._contents.accounts.get((channel, account))

    def documents(self, id: str) -> list[KeptDocument]:
        """A playbook's knowledge files, as they were when it was loaded."""
        return self._contents.documents.get(id, [])

    def reload(self) -> None:
        """Read the folder again. If anything in it is broken, raise and keep the last good set."""
        if not self.folder.is_dir():
            raise BrokenFiles(f"{self.folder}: there is no such folder; `prosa init` makes one")
        contents = _Contents()
        for path in yaml_files(self.folder, scripts=False):
            try:
                contents.add(YamlFile(path))
            except BrokenFiles as error:
                contents.problems += error.problems
        if contents.problems:
            raise BrokenFiles(*contents.problems)
        self._contents = contents

    async def watch(self, after_reload: Callable[[], Awaitable[None]] | None = None) -> None:
        """Reload on every save, until cancelled."""
        from watchfiles import awatch

        # The folder may also hold `prosa dev`'s data, which changes on every turn.
        suffixes = (".yaml", ".yml", ".py", *KNOWLEDGE_SUFFIXES)
        async for _ in awatch(self.folder, watch_filter=lambda _, path: path.lower().endswith(suffixes)):
            try:
                await asyncio.to_thread(self.reload)
            except BrokenFiles as error:
                for problem in error.problems:
                    log.error("playbook_broken", problem=problem)
            else:
                log.info("playbooks_reloaded", ids=list(self._contents.playbooks))
                if after_reload:
                    await after_reload()
