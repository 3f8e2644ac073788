"""`prosa dev`."""

import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from starters.dev.data_dir import DataDir
from starters.dev.setup import set_up

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def dev(
    *,
    data_dir: Path = DataDir.path,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65_535))] = 8000,
    playbooks: Path | None = None,
) -> None:
    """Run the whole system on this machine: Temporal, Redis, Mailpit, the store, the worker and the API.

    Parameters
    ----------
    data_dir
        Where conversations, mail and generated secrets are kept.
    port
        The API's port. 0 picks free ports for everything.
    playbooks
        A folder of playbooks, reloaded on save. Without it: PROSA_PLAYBOOKS, or else the demo.
    """
    if playbooks:
        os.environ["PROSA_PLAYBOOKS"] = str(playbooks)
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))
    # Closing the terminal would otherwise leave the servers behind. Under nohup it stays ignored.
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))

    data = DataDir(data_dir.resolve())
    with data.claimed(), ExitStack() as started:
        setup = set_up(data, port)
        print("Starting Prosa…", file=sys.stderr)
        for server in setup.servers:
            # Detached, so that at Ctrl-C they outlast the worker, which needs them to finish its turns.
            server.launch(detached=True)
            started.callback(server.stop)
        started.callback(_ignore_stop_signals)
        # This import takes about as long as the servers do, so the two overlap.
        from starters.dev.serving import serve

        for server in setup.servers:
            server.wait_until_ready()
        serve(data, setup)


def _ignore_stop_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
