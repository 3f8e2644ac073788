"""The programs that play a playbook's systems under `prosa dev`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from activities.adapters.playbook.folder import Playbooks
from starters.dev.process import HOST, Process, is_free


def local_systems(playbooks: Playbooks, folder: Path) -> Iterator[Process]:
    """Each system's `dev` file, to be run on the port of its address, unless something listens there."""
    for playbook in playbooks.all():
        for name, system in playbook.systems.items():
            home = urlsplit(system.url)
            if system.dev and home.hostname in (HOST, "localhost") and home.port and is_free(home.port):
                command = [sys.executable, str((playbooks.folder / system.dev).resolve()), str(home.port)]
                yield Process(f"{playbook.id}-{name}", command, folder, [home.port])
