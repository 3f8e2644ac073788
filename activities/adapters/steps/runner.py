"""The process of one Python step. It imports as little as it can, since every call waits for it to start.

It reads its order as JSON, and writes how it ended (`returned`, `raised` or `unloaded`), a space, and then
the result or the cause.
"""

import faulthandler
import json
import os
import sys
from types import CoroutineType, ModuleType

# Well past the limit on a result, which the worker applies.
MOST_OUTPUT = 1024 * 1024


def run(path: str, file: str, name: str, values: object, key: str) -> str:
    ending = "unloaded"
    sys.path.insert(0, path.rpartition("/")[0])
    try:
        module = sys.modules["__step__"] = ModuleType("__step__")
        module.__file__ = path
        with open(path, "rb") as source:  # noqa: PTH123
            exec(compile(source.read(), path, "exec"), vars(module))
        function, ending = getattr(module, name), "raised"
        result = function(values, key)
        if isinstance(result, CoroutineType):
            import asyncio

            result = asyncio.run(result)
    except BaseException as error:
        # Its message may quote a customer, so only its type and place are told.
        place, trace = file, error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == path:
                place = f"{file}:{trace.tb_lineno}"
            trace = trace.tb_next
        return f"{ending} it raised {type(error).__name__} at {place}"
    try:
        return "returned " + json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError):
        return "raised it returned what is not JSON data"


def main() -> None:
    order = json.load(sys.stdin)
    # If the worker is killed, nobody else will stop this.
    faulthandler.dump_traceback_later(order.pop("timeout") + 2, exit=True)
    # What the function prints joins the worker's log, and not the result.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        output.write(run(**order).encode(errors="replace")[:MOST_OUTPUT])
    sys.stdout.flush()
    # A thread that the function left running must not hold up its result.
    os._exit(0)


if __name__ == "__main__":
    main()
