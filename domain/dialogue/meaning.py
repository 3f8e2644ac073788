"""What a customer sent, and what it was taken to mean."""

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from domain.dialogue.progress import FieldValue


class Utterance(BaseModel, frozen=True):
    # A burst's lines, joined by "\n".
    text: str = ""
    # The stored paths of photos and documents.
    files: tuple[str, ...] = ()
    # "audio", "video", "sticker" or an unknown type.
    unreadable: str | None = None
    # The sender's own, which "é esse mesmo" gives when a phone is asked for.
    phone: str | None = None
    # The earlier fields that it answers, as an old button, a quote or an edit does.
    about: tuple[str, ...] = ()
    # The fields whose message was deleted or edited. They are asked again, unless the text gives them.
    withdrawn: tuple[str, ...] = ()
    # It answers no question of the bot's: it is old, or replies to something else.
    is_stale: bool = False


class Understanding(BaseModel):
    """What a message means. It is a proposal: the policy checks every id and value in it."""

    values: dict[str, FieldValue] = Field({}, description="Answers given or corrected, by field id")
    wrong: list[str] = Field([], description="Ids of fields said to be wrong, with no new value")
    correction: bool = Field(False, description="Says that an earlier answer is wrong")
    yes: bool = Field(False, description="Agrees with the bot's last question, with no reservation")
    no: bool = False
    skip: bool = Field(False, description="Does not know, have or wish to give the pending answer")
    repeat: bool = Field(False, description="Asks to hear the question again")
    back: bool = Field(False, description="Asks to return to the previous question")
    cancel: bool = Field(False, description="Gives up the whole request")
    greeting: bool = False
    thanks: bool = False
    wait: bool = Field(False, description="Asks for a moment")
    small_talk: bool = False
    question: str | None = Field(None, description="A question about the business, as asked")
    topic: str | None = Field(None, description="Id of the topic that the customer clearly wants")
    candidates: list[str] = Field([], description="Ids of likely topics, when it is not clear")
    other_subject: bool = Field(False, description="Wants another subject, without saying which")
    out_of_scope: bool = Field(False, description="Clearly wants something listed as out of scope")
    wants_person: bool = False
    goodbye: bool = False
    opts_out: bool = False

    # Facts about the message, which are not a model's to propose.
    invalid: SkipJsonSchema[list[str]] = []  # Fields that were given a value which fails its check.
    doubts: SkipJsonSchema[dict[str, FieldValue]] = {}  # Values to be confirmed before they are stored.
    set_aside: SkipJsonSchema[
        list[str]
    ] = []  # Fields whose kind of value came with words that tell against it.
    worked_out: SkipJsonSchema[list[str]] = []  # Fields whose value was not typed as it is, such as a sum.
    withdrawn: SkipJsonSchema[list[str]] = []
    # The question may be none, so it counts only if the knowledge has its answer.
    may_not_ask: SkipJsonSchema[bool] = False
    # The question is about the topic, and need not be a request for it.
    only_asks: SkipJsonSchema[bool] = False
    # At triage: the message, if it has a subject, and the classifier's confidence.
    text: SkipJsonSchema[str] = ""
    confidence: SkipJsonSchema[float] = 0.0
    files: SkipJsonSchema[tuple[str, ...]] = ()
    unreadable: SkipJsonSchema[str | None] = None
    sure: SkipJsonSchema[bool] = True
