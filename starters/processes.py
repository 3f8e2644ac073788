"""Running as several processes, since Python's lock holds one to a single core."""

import asyncio
import multiprocessing
import signal
import sys
from functools import partial
from multiprocessing.connection import wait
from typing import Any

import uvloop

from domain.errors import Invalid, ProsaError
from starters.http.server import listen
from starters.logs import configure_logs
from starters.metrics import shared_metrics
from starters.running import run
from starters.settings import Settings


def run_processes(
    settings: Settings, count: int, *, api: bool, worker: bool, host: str, port: int | None
) -> None:
    """If one dies the others stop, for a supervisor to start all again."""
    if count < 1:
        raise Invalid("bad_processes", "--processes must be 1 or more.")
    target = partial(_run, settings, api=api, worker=worker, host=host, port=port)
    if count == 1:
        return target()
    if port is not None:
        # The processes share the port with each other, and must not with another Prosa.
        listen(host, port).close()
    spawn = multiprocessing.get_context("spawn")
    with shared_metrics(count):
        children = [spawn.Process(target=target, name=str(number)) for number in range(count)]

        def stop(*_: object) -> None:
            for child in children:
                if child.pid:
                    child.terminate()

        for signum in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signum, stop)
        for child in children:
            child.start()
        wait([child.sentinel for child in children])
        stop()
        for child in children:
            child.join()
    sys.exit(any(child.exitcode for child in children))


def _run(settings: Settings, **options: Any) -> None:
    async def main() -> None:
        if parent := multiprocessing.parent_process():
            # A parent that was killed outright could not pass the signal on.
            asyncio.get_running_loop().add_reader(parent.sentinel, signal.raise_signal, signal.SIGKILL)
        await run(settings, **options)

    configure_logs(settings.log_level, pretty=False)
    try:
        uvloop.run(main())
    except ProsaError as error:
        sys.exit(f"prosa: {error.detail}")
