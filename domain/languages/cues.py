"""The kinds of set phrase that the rules look for."""

from enum import Enum, auto


class Cue(Enum):
    """What a set phrase signals. Of overlapping phrases, the earliest and then the longest counts."""

    GREETING = auto()
    THANKS = auto()
    SMALL_TALK = auto()
    FILLER = auto()
    PLEASE = auto()
    GOODBYE = auto()
    FINISH = auto()  # A goodbye, but at the summary a yes.
    THAT_IS_ALL = auto()
    WAIT = auto()

    YES = auto()
    FINE = auto()  # A yes, unless it asks how you are.
    NO = auto()
    SKIP = auto()
    DONT_KNOW = auto()
    HAVE_NOT = auto()

    REPEAT = auto()
    BACK = auto()
    CANCEL = auto()
    NEVER_MIND = auto()
    WRONG = auto()
    RATHER = auto()
    BUT = auto()
    BECAUSE = auto()
    # Listed nowhere: a command's word that is the topic's own, as "cancelar" is of a cancellation.
    RESTATES = auto()

    WANT = auto()
    HELP = auto()  # Wants something, and does not say what.
    REFUSE = auto()
    ALSO = auto()
    OTHER_SUBJECT = auto()
    CALL_PERSON = auto()
    PERSON = auto()  # A request only when it stands alone.

    ASKS = auto()  # Opens a question anywhere.
    ASKS_PRICE = auto()
    ASKS_FIRST = auto()  # Opens a question only at the start of a clause.
    ASKS_WHETHER = auto()  # Likewise, and with a topic it is just a polite request.

    MY_NAME = auto()
    I_AM = auto()
    THIS_NUMBER = auto()

    # Identity is enough, and these are hashed many times a message.
    __hash__ = object.__hash__
