import json
import subprocess
import sys

import pytest

from starters.cli import COMMANDS, app
from starters.dev.process import free_port
from tests.harness.stack import PROSA, ROOT


def prosa(folder, *arguments):
    return subprocess.run([*PROSA, *arguments], cwd=folder, capture_output=True, text=True, timeout=60)


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)


def test_help_imports_no_command_and_no_heavy_library():
    shown = python(
        "import sys, starters.cli\n"
        "starters.cli.app(['--help'], result_action='return_value')\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    assert "Run the whole system" in shown.stdout
    assert not {"starters.cli.dev", "pydantic", "temporalio", "httpx"} & set(shown.stderr.split())


@pytest.mark.parametrize("name", [name for commands in COMMANDS.values() for name, _, _ in commands])
def test_every_listed_command_has_help_and_is_in_the_manual(name, capsys):
    app([name, "--help"], result_action="return_value")
    assert f"Usage: prosa {name}" in capsys.readouterr().out
    assert f"`prosa {name}" in (ROOT / "docs" / "commands.md").read_text()


def test_a_dotenv_saved_on_windows_is_read_and_the_environment_wins(tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes(
        b"\xef\xbb\xbfPROSA_SECRET_KEY=" + b"k" * 40 + b"\r\nPROSA_PUBLIC_URL=https://file.example\r\n"
    )
    monkeypatch.setenv("PROSA_PUBLIC_URL", "https://environment.example")
    assert prosa(tmp_path, "codec-url").stdout.startswith("https://environment.example/codec/")


def test_a_bad_setting_is_named_without_its_value(tmp_path):
    (tmp_path / ".env").write_text("PROSA_OTP_TTL_SECONDS=hunter2")
    result = prosa(tmp_path, "codec-url")
    assert result.returncode == 1
    assert result.stderr.startswith("prosa: PROSA_OTP_TTL_SECONDS: Input should be a valid number")
    assert "hunter2" not in result.stderr


def test_a_command_that_needs_a_running_prosa_says_so(tmp_path):
    assert "Start `prosa dev`" in prosa(tmp_path, "chat").stderr

    url = f"http://127.0.0.1:{free_port()}"
    (tmp_path / "dev.json").write_text(json.dumps({"api_url": url, "api_token": "stale"}))
    assert prosa(tmp_path, "chat", "--data-dir", ".").stderr.startswith(
        f"prosa: Prosa does not answer at {url}"
    )


def test_logs_are_json_lines_without_urls_local_variables_or_an_exceptions_message():
    logged = python(
        "import logging, structlog, starters.logs\n"
        "starters.logs.configure_logs('debug', pretty=False)\n"
        "logging.getLogger('httpx').info('GET /user_history?email=joao')\n"
        "logging.getLogger('uvicorn.error').info('started')\n"
        "email = 'joao'\n"
        "try: int(email)\n"
        "except Exception: structlog.get_logger().exception('turn_failed', turn=3)"
    ).stderr
    started, failed = map(json.loads, logged.splitlines())
    assert started["event"] == "started"
    assert failed["turn"] == 3
    assert "ValueError" in failed["exception"]
    assert "joao" not in logged
