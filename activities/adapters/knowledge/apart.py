"""Heavy work in a process of its own. In a thread it would hold Python's lock, and every turn would wait."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from domain.errors import ProsaError

P = ParamSpec("P")
T = TypeVar("T")


class Died(Exception):
    """The process crashed, or was killed."""


def run_apart(seconds: float | None, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Blocks. Raises the work's own `ProsaError`, `Died`, or `TimeoutError` after killing the process."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((work, args, kwargs)),
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    if done.returncode:
        raise Died(done.returncode)
    result, refusal = pickle.loads(done.stdout)
    if refusal:
        kind, code, detail, extra = refusal
        raise kind(code, detail, **extra)
    return cast(T, result)


def _serve() -> None:
    # On a busy machine, turns come first.
    os.nice(5)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    work, args, kwargs = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump((work(*args, **kwargs), None), answers)
    except ProsaError as error:
        pickle.dump((None, (type(error), error.code, error.detail, error.extra)), answers)
    answers.flush()


if __name__ == "__main__":
    _serve()
