"""Programs that Prosa runs for development: from PATH, or else from conda-forge into a per-user cache."""

import asyncio
import shutil
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from domain.errors import Unavailable

PACKAGES = {"temporal": "temporalio-cli", "valkey-server": "valkey-server", "mailpit": "mailpit"}


def find_program(name: str) -> Path:
    if on_path := shutil.which(name):
        return Path(on_path)
    return fetch("servers", *PACKAGES.values()) / "bin" / name


def fetch(name: str, *packages: str, cache: Path | None = None) -> Path:
    """The folder that holds these packages. Call it off the event loop: the first time, it downloads them."""
    prefix = (cache or user_cache_path("prosa", ensure_exists=True)) / name
    complete = prefix / ".complete"
    with FileLock(prefix.with_suffix(".lock")):
        if not complete.exists():
            print(f"Fetching {', '.join(packages)} into {prefix} (only this once)", file=sys.stderr)
            try:
                asyncio.run(_install(packages, prefix))
            except Exception as error:  # rattler's errors share no base class.
                raise Unavailable(
                    "fetch_failed",
                    f"Could not fetch {', '.join(packages)} from conda-forge: {error}\n"
                    "Check the connection and try again, or put these programs on PATH.",
                ) from error
            complete.touch()
    return prefix


async def _install(packages: tuple[str, ...], prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=True)
