"""Whole messages that mean the same wherever they come, as patterns over folded English."""

from domain.languages.lexicon import words
from domain.languages.tables import Signals

_MAIL = (
    r"(?:(?:these|those|this|the|your|any|all|more|further|anymore|of) )*"
    r"(?:messages?|texts?|promotions?|promos?|ads|notifications?|reminders?|offers|spam|marketing|updates)"
)
_AGAIN = r"(?: (?:from you|again|anymore|any more|ever again))*"
_WRITE = r"(?:messag|text|contact|spamm?|bother|writ)(?:e|ing)?(?: to)?"

SIGNALS = Signals(
    courtesy=r"hi|hello|please|pls|thanks|thank you|ok|just|now|i want to|i would like to|id like to|can you",
    opt_out=rf"""stop(?: ?all)?|unsub(?:scribe)?(?: me)?(?: from (?:this|(?:\w+ )+list|{_MAIL}))?
        |opt (?:me )?out|optout|(?:stop|no more) {_MAIL}|leave me alone|remove me
        |(?:stop|quit) (?:{_WRITE}(?: me| this number)?|(?:sending|receiving)(?: me)?(?: {_MAIL}| these)?)
            (?: or i.*)?
        |(?:do not|dont|never) (?:{_WRITE} (?:me|this number)|send (?:me )?{_MAIL}){_AGAIN}
        |(?:i )?(?:do not|dont|no longer) (?:want|wish) (?:to (?:receive|get) )?{_MAIL}{_AGAIN}
        |(?:i )?(?:do not|dont|no longer) (?:want|wish) to (?:be contacted|hear from you){_AGAIN}
        |(?:take|remove|delete) (?:me|my number) (?:off|from)(?: of)? (?:this|the|your)
            (?: mailing| contact| marketing)? (?:list|database|contacts)|(?:remove|delete|lose) my number""",
    opt_in=rf"start|unstop|re ?subscribe(?: me)?|opt (?:me )?(?:back )?in|(?:receive|get) {_MAIL} again",
    automatic=r"""auto(?:matic|mated)? ?(?:reply|response|message|responder)|out of office
        |(?:we are|were) (?:\w+ )?(?:away|unavailable|closed) (?:right now|at the moment|now)
        |we are currently (?:away|unavailable|closed)|outside (?:of )?(?:our )?(?:business|office) hours
        |(?:we will|well) (?:get back to you|respond|reply) (?:as soon as|shortly|within)""",
    away=(
        r"thank(?:s| you) for (?:your message|contacting|reaching out|getting in touch|messaging|writing)"
        r"|we (?:have )?received your|your message (?:has been received|is important)",
        r"unavailable|not available (?:right now|at the moment)|(?:am|are|im|were|currently) (?:away|closed)"
        r"|out of the office|on (?:vacation|holiday|leave)|agents are busy|driving with",
        r"get back to you|will (?:respond|reply|return|be back|be in touch|be with you)"
        r"|see your message when",
        r"our (?:\w+ )?hours are",
        r"leave (?:us )?(?:a|your) message|how (?:we )?can (?:we |i )?help",
    ),
    personal=r"(?:i (?:need|want|would like|got|keep)|id like|can (?:we do|you)|my (?:auto|out of))",
    resend=r"""re ?send|send\b.{0,20}\b(?:again|another)|(?:new|another) code
        |(?:did ?n ?t|not|never) (?:get|got|receive|arrive)d?""",
    pairing=r"code|spam|resend",
    rating=words("""
        star stars give rate rating score solid service bad poor excellent i id would it you a my is very or
        out of
    """),
    greeting=r"hi|hello|hey|there|good (?:morning|afternoon|evening)",
)
