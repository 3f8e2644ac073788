import uvloop

from starters.logs import configure_logs
from starters.running import run
from starters.settings import production_settings


def serve(*, host: str = "127.0.0.1", port: int = 8000, worker: bool = False) -> None:
    """Run the HTTP API against the configured services.

    Parameters
    ----------
    host
        The address to listen on.
    port
        The port to listen on.
    worker
        Also run a worker in this process.
    """
    settings = production_settings(api=True)
    configure_logs(settings.log_level, pretty=False)
    uvloop.run(run(settings, api=True, worker=worker, host=host, port=port))
