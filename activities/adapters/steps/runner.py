"""The process of one Python step. It imports nothing of Prosa, so that it starts quickly.

It reads its order as JSON, and writes how it ended (`returned`, `raised` or `unloaded`), a space, and then
the result or the cause.
"""

import json
import os
import signal
import sys
from collections.abc import Coroutine
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any

# Well past the limit on a result, which the worker applies.
MOST_OUTPUT = 1024 * 1024


def run(order: dict[str, Any]) -> str:
    path, ending = os.path.abspath(order["file"]), "unloaded"  # noqa: PTH100
    sys.path.insert(0, os.path.dirname(path))  # noqa: PTH120
    try:
        spec = spec_from_file_location("__step__", path)
        assert spec
        assert spec.loader
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        function, ending = getattr(module, order["function"]), "raised"
        result = function(order["values"], order["key"])
        if isinstance(result, Coroutine):
            import asyncio

            result = asyncio.run(result)
    except BaseException as error:
        # Its message may quote a customer, so only its type and place are told.
        place, trace = order["file"], error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == path:
                place = f"{order['file']}:{trace.tb_lineno}"
            trace = trace.tb_next
        return f"{ending} it raised {type(error).__name__} at {place}"
    try:
        return "returned " + json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError):
        return "raised it returned what is not JSON data"


def main() -> None:
    order = json.load(sys.stdin)
    # If the worker is killed, nobody else will stop this.
    signal.alarm(int(order["timeout"]) + 2)
    # What the function prints joins the worker's log, and not the result.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        output.write(run(order).encode(errors="replace")[:MOST_OUTPUT])
    sys.stdout.flush()
    # A thread that the function left running must not hold up its result.
    os._exit(0)


if __name__ == "__main__":
    main()
