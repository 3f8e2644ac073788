import uvloop

from starters.logs import configure_logs
from starters.running import run
from starters.settings import production_settings


def worker(*, host: str = "127.0.0.1", port: int | None = None) -> None:
    """Run a Temporal worker against the configured services.

    Parameters
    ----------
    host
        The address to listen on, with --port.
    port
        Serve /healthz, /readyz and /metrics on this port.
    """
    settings = production_settings(api=False)
    configure_logs(settings.log_level, pretty=False)
    uvloop.run(run(settings, api=False, worker=True, host=host, port=port))
