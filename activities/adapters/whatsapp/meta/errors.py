"""What Meta's error codes mean for a message."""

from dataclasses import replace

from domain.whatsapp.failures import Failure, Remedy

_NO_NUMBER = Failure(Remedy.HOLD, "Meta has no such phone number ID, or the token may not use it")
_FAILURES: dict[tuple[int, ...], Failure] = {
    (1,): Failure(Remedy.RETRY, "Meta failed without saying why", backoff=4),
    (2, 131000, 131016, 131057, 133004): Failure(Remedy.RETRY, "Meta is unavailable"),
    (4, 80007, 130429): Failure(Remedy.RETRY, "Meta is throttling this number"),
    (131056,): Failure(Remedy.RETRY, "Too many messages to this person", backoff=4),
    (131047,): Failure(Remedy.GIVE_UP, "The 24-hour window has closed, so only a template can be sent"),
    (131026,): Failure(Remedy.GIVE_UP, "This number cannot receive the message"),
    (130472, 131049): Failure(Remedy.GIVE_UP, "This person does not receive marketing messages now"),
    (131050,): Failure(Remedy.GIVE_UP, "This person has stopped marketing messages", opted_out=True),
    (131052, 131053): Failure(Remedy.GIVE_UP, "WhatsApp does not take this file"),
    tuple(range(132000, 133000)): Failure(Remedy.GIVE_UP, "Meta refused the template"),
    (132000, 132012): Failure(Remedy.GIVE_UP, "The parameters differ from the approved template's"),
    (132001,): Failure(Remedy.GIVE_UP, "Meta has approved no template of this name in this language"),
    (132005,): Failure(Remedy.GIVE_UP, "The template is too long with these parameters"),
    (132015, 132016): Failure(Remedy.GIVE_UP, "Meta has paused or disabled the template for low quality"),
    (0, 190): Failure(Remedy.HOLD, "PROSA_META_ACCESS_TOKEN is wrong or has expired: renew it"),
    (3, 10, 131005, *range(200, 300)): Failure(Remedy.HOLD, "The access token lacks a permission"),
    (33,): _NO_NUMBER,
    (368, 130497, 131031): Failure(Remedy.HOLD, "Meta has restricted the business account"),
    (131037,): Failure(Remedy.HOLD, "The number's display name has not been approved"),
    (131042,): Failure(Remedy.HOLD, "The business account has a payment problem"),
    (131048,): Failure(Remedy.HOLD, "Meta has limited this number for spam"),
    (131064,): Failure(Remedy.HOLD, "Meta has limited the account for wrongly classified templates"),
    (131045, 133010): Failure(Remedy.HOLD, "The business number is not registered with Meta"),
}
_BY_CODE = {code: failure for codes, failure in _FAILURES.items() for code in codes}


def failure_of(code: int | None, subcode: int | None = None) -> Failure:
    """Only the code counts, since throttling too comes as HTTP 400."""
    if code is None:
        return Failure(Remedy.GIVE_UP, "Meta could not deliver the message")
    known = _BY_CODE.get(code, Failure(Remedy.GIVE_UP, "Meta refused the message"))
    if (code, subcode) == (100, 33):
        known = _NO_NUMBER
    return replace(known, reason=f"{known.reason} ({code})")
