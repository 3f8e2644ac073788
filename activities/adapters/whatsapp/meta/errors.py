"""What Meta's error codes mean for a message."""

from domain.whatsapp.failures import Failure, Remedy

_FAILURES: dict[tuple[int, ...], Failure] = {
    (1,): Failure(Remedy.RETRY, "Meta failed without saying why", backoff=4),
    (2, 131000, 131016, 131057, 133004): Failure(Remedy.RETRY, "Meta is unavailable"),
    (4, 80007, 130429): Failure(Remedy.RETRY, "Meta is throttling this number"),
    (131056,): Failure(Remedy.RETRY, "Too many messages to this person", backoff=4),
    (131047,): Failure(Remedy.GIVE_UP, "The 24-hour window has closed, so only a template can be sent"),
    (131026,): Failure(Remedy.GIVE_UP, "This number cannot receive the message"),
    (131049, 131050): Failure(Remedy.GIVE_UP, "This person does not receive marketing messages now"),
    (131052, 131053): Failure(Remedy.GIVE_UP, "WhatsApp does not take this file"),
    tuple(range(132000, 133000)): Failure(Remedy.GIVE_UP, "Meta has approved no such template or parameters"),
    (0, 190): Failure(Remedy.ALERT, "Meta refused the access token: renew PROSA_META_ACCESS_TOKEN"),
    (3, 10, 131005, *range(200, 300)): Failure(Remedy.ALERT, "The access token lacks a permission"),
    (368, 130497, 131031): Failure(Remedy.ALERT, "Meta has restricted the business account"),
    (131042,): Failure(Remedy.ALERT, "The business account has a payment problem"),
    (131048,): Failure(Remedy.ALERT, "Meta has limited this number for spam"),
    (131045, 133010): Failure(Remedy.ALERT, "The business number is not registered with Meta"),
}
_BY_CODE = {code: failure for codes, failure in _FAILURES.items() for code in codes}


def failure_of(code: int | None) -> Failure:
    """Only the code counts, since throttling too comes as HTTP 400."""
    if code is None:
        return Failure(Remedy.GIVE_UP, "Meta could not deliver the message")
    known = _BY_CODE.get(code, Failure(Remedy.GIVE_UP, "Meta refused the message"))
    return Failure(known.remedy, f"{known.reason} ({code})", known.backoff)
