"""A real PostgreSQL on loopback, from conda-forge."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import site_cache_path

from starters.dev.process import HOST, Process
from starters.dev.programs import fetch

PASSWORD = "example-password"
NOBODY = 65534


@contextmanager
def postgresql(port):
    # It refuses to run as root, and no other user can reach a cache in root's home.
    is_root = os.geteuid() == 0
    cache = site_cache_path("prosa", ensure_exists=True) if is_root else None
    programs = fetch("postgresql", "postgresql", cache=cache)
    # Not under pytest's folder, which only its owner may enter.
    with TemporaryDirectory(prefix="prosa-postgresql-") as name:
        folder, as_user = Path(name), []
        (folder / "password").write_text(PASSWORD)
        if is_root:
            os.chown(folder, NOBODY, NOBODY)
            as_user = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        env = {"PATH": os.environ["PATH"], "TZ": "UTC"}
        setup = [
            "--username=prosa",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-sync",
        ]
        subprocess.run([*as_user, programs / "bin/initdb", *setup, "data"], cwd=folder, env=env, check=True)
        command = [*as_user, programs / "bin/postgres", "-D", "data", "-h", HOST, "-p", str(port), "-F"]
        command += ["--unix_socket_directories="]
        with Process("postgresql", command, folder, [port], "ready to accept connections", env) as server:
            try:
                yield server
            finally:
                # Its usual signal would wait for every client to leave.
                os.kill(server.pid, signal.SIGINT)
