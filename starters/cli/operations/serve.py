"""`prosa serve`."""

from starters.processes import run_processes
from starters.settings import production_settings


def serve(*, host: str = "127.0.0.1", port: int = 8000, worker: bool = False, processes: int = 1) -> None:
    """Run the HTTP API against the configured services.

    Parameters
    ----------
    host
        The address to listen on.
    port
        The port to listen on.
    worker
        Also run a worker in this process.
    processes
        How many processes to run. One uses a single core.
    """
    settings = production_settings(api=True)
    run_processes(settings, processes, api=True, worker=worker, host=host, port=port)
