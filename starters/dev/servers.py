"""Temporal, Valkey and Mailpit on loopback, each keeping its data and its log in a folder."""

import os
from pathlib import Path

from activities.search_attributes import SEARCH_ATTRIBUTES
from starters.dev.process import HOST, Process
from starters.dev.programs import find_program

TEMPORAL_TUNING = (
    "--sqlite-pragma=journal_mode=WAL",
    "--sqlite-pragma=cache_size=-65536",
    "--sqlite-pragma=temp_store=MEMORY",
    "--sqlite-pragma=wal_autocheckpoint=10000",
    # One server needs no partitions, between which tasks and polls would be forwarded.
    "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
    "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
    # At the default rate each regular activity waits some 85 ms to be dispatched.
    "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
    # Else a closed run is deleted only after a 30 s checkpoint, which only child workflows need.
    "--dynamic-config-value=history.transferProcessorEnsureCloseBeforeDelete=false",
    "--dynamic-config-value=frontend.enableServerVersionCheck=false",
)


def temporal(
    folder: Path,
    port: int,
    ui_port: int | None = None,
    codec_url: str | None = None,
    namespace: str = "default",
) -> Process:
    command: list[str | Path] = [
        find_program("temporal"),
        "server",
        "start-dev",
        f"--ip={HOST}",
        f"--port={port}",
    ]
    command += [
        f"--namespace={namespace}",
        "--db-filename=temporal.db",
        "--log-level=error",
        *TEMPORAL_TUNING,
    ]
    command += [f"--search-attribute={key.name}=Keyword" for key in SEARCH_ATTRIBUTES]
    command += [f"--ui-port={ui_port}" if ui_port else "--headless"]
    command += [f"--ui-codec-endpoint={codec_url}"] if codec_url else []
    ports = [port, ui_port] if ui_port else [port]
    # Go's default would collect the small heap many times a second.
    env = _without("TEMPORAL_") | {"GOGC": "400"}
    # Its ports open before its namespace is usable; the banner comes after.
    return Process("temporal", command, folder, ports, ready_text="Metrics:", env=env)


def valkey(folder: Path, port: int) -> Process:
    # Redis holds nothing that must last, so it saves nothing.
    command: list[str | Path] = [
        find_program("valkey-server"),
        "--bind",
        HOST,
        "--port",
        str(port),
        "--save",
        "",
    ]
    return Process("valkey", command, folder, [port], ready_text="Ready to accept connections")


def mailpit(folder: Path, smtp_port: int, http_port: int) -> Process:
    command: list[str | Path] = [
        find_program("mailpit"),
        f"--smtp={HOST}:{smtp_port}",
        f"--listen={HOST}:{http_port}",
    ]
    command += ["--database=mailpit.db", "--max=20000", "--disable-version-check", "--smtp-disable-rdns"]
    # Its own MP_ settings could make it relay development mail to real people.
    return Process("mailpit", command, folder, [smtp_port, http_port], env=_without("MP_"))


def _without(prefix: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(prefix)}
