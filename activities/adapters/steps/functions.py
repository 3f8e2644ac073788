"""Python steps. Each runs in a process of its own, which can be stopped whatever it does."""

import asyncio
import json
import os
import signal
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from activities.adapters.steps.outcomes import TOO_LARGE, Answered, CallFailed, read_result
from domain.steps.calls import MAX_RESULT_BYTES, Call

# For each function, so that one that blocks holds up only its own callers and cannot fill the memory.
MOST_AT_ONCE = 32
RUNNER = Path(__file__).with_name("runner.py")


class Functions:
    def __init__(self) -> None:
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(MOST_AT_ONCE))

    def is_busy(self, target: str) -> bool:
        return self._slots[target].locked()

    async def run(self, folder: Path, call: Call, key: str, timeout: float) -> Answered:
        """The file is read anew each time, so an edit takes effect at once."""
        file, _, name = call.target.partition(":")
        order = {"path": str((folder / file).absolute()), "file": file, "name": name}
        given = json.dumps({**order, "values": call.data, "key": key, "timeout": timeout}).encode()
        async with self._slots[call.target]:
            try:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-B", "-P", RUNNER),
                    cwd=folder,
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                raise CallFailed(f"its process could not start ({error.strerror})") from None
            try:
                async with asyncio.timeout(timeout):
                    output, _ = await process.communicate(given)
            except TimeoutError:
                raise CallFailed(f"it did not return in {timeout:g} s", may_be_done=True) from None
            finally:
                if process.returncode is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        ending, _, rest = output.partition(b" ")
        if ending != b"returned":
            cause = rest.decode(errors="replace") or "its process ended without a result"
            raise CallFailed(cause, may_be_done=ending != b"unloaded")
        if len(rest) > MAX_RESULT_BYTES:
            raise CallFailed(TOO_LARGE, may_be_done=True, is_final=True)
        return Answered(read_result(rest))
