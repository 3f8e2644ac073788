"""How a short activity runs: as a local activity, and as a regular one only if that fails."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

Argument = TypeVar("Argument")
Result = TypeVar("Result")

ONCE = RetryPolicy(maximum_attempts=1)
UNTIL_IT_WORKS = RetryPolicy(initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=15))
# The workflow sees no signal during a local activity.
FIRST_TRY = timedelta(seconds=2)
LATER_TRY = timedelta(seconds=20)


class ActivityBug(Exception):
    """The activity hit a bug, which no retry would mend."""


async def run_briefly(
    activity: Callable[[Any, Argument], Awaitable[Result]], argument: Argument, summary: str
) -> Result:
    """A local activity costs a fifth of a regular one, but may run again after a crash, with other input."""
    try:
        return await workflow.execute_local_activity_method(
            activity, argument, start_to_close_timeout=FIRST_TRY, retry_policy=ONCE, summary=summary
        )
    except (ActivityError, ApplicationError) as error:
        if is_bug(error):
            raise ActivityBug(summary) from error
    try:
        return await workflow.execute_activity_method(
            activity, argument, start_to_close_timeout=LATER_TRY, retry_policy=UNTIL_IT_WORKS, summary=summary
        )
    except ActivityError as error:
        raise ActivityBug(summary) from error


def is_bug(error: ActivityError | ApplicationError) -> bool:
    failure = error.cause if isinstance(error, ActivityError) else error
    return isinstance(failure, ApplicationError) and failure.non_retryable
