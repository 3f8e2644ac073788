"""`prosa worker`."""

from starters.processes import run_processes
from starters.settings import production_settings


def worker(*, host: str = "127.0.0.1", port: int | None = None, processes: int = 1) -> None:
    """Run a Temporal worker against the configured services.

    Parameters
    ----------
    host
        The address to listen on, with --port.
    port
        Serve /healthz, /readyz and /metrics on this port.
    processes
        How many processes to run. One uses a single core.
    """
    settings = production_settings(api=False)
    run_processes(settings, processes, api=False, worker=True, host=host, port=port)
