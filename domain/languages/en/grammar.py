"""The small words of English, and how its words inflect."""

from domain.languages.lexicon import words
from domain.languages.tables import Grammar, Inflection

GRAMMAR = Grammar(
    ands=words("and"),
    ors=words("or"),
    ofs=words("of"),
    through=words("until till through to"),
    articles=words("the"),
    prepositions=words("of to in on at by for from with around after before"),
    locatives=words("on in at"),
    speakers=words("i ill id we it me us myself"),
    oneself=words("me myself"),
    auxiliaries=words("do did"),
    possessives=words("my our"),
    linkers=words("is are to be"),
    question_words=words("what which who where how when why describe tell"),
    final_question_words=words("when where"),
    how=words("how"),
    only=words("only just"),
    other=words("another different other"),
    both=words("both all everything two"),
    yes=words("yes"),
    acknowledging=words("""
        ok alright right perfect great fine good all sounds looks is no problem worries 👍 👌
    """),
    okays=words("ok alright fine"),
    proposing=words("shall should can may want like need agree accept confirm ok okay work suit"),
    echoes=words("do have am is are did was will would can already always has does"),
    verbs=(words("do does have has"), words("am is are"), words("did was were"), words("will would can")),
    having=words("have use own"),
    negators=words("no not never none without nothing neither negative"),
    plain_no=words("not"),
    without=words("without"),
    excepting=words("except excluding besides apart impossible"),
    replacing=words("instead rather"),
    conditions=words("if unless depending assuming provided suppose"),
    bounding=words("""
        more over above under below less fewer after before past minimum almost nearly between half double
        twice until
    """),
    blurring=words("more less plus something odd times onwards"),
    comparing=words("than"),
    each=words("per each every apiece"),
    elsewhere=words("had used already previous previously neighbor neighbour competitor ad advert"),
    later=words("later first before yet tomorrow"),
    predicates=words("has does comes come includes include costs cost takes charge is are was offer"),
    answering=words("""
        max enough turned sit eat dine live pay paying paid earn spend reckon estimate expect expecting plan
        planning thinking hoping going bringing book schedule reserve order buy try rather preferred best
        better ideal works suits suit possible likely exactly sharp maybe perhaps currently usually normally
        available free one ones number total us there come drop own arrive start starting party bring
    """),
    sorts=words("option type kind model time day date size table side sides slot"),
    calling=words("call ring text contact reach"),
    this_chat=words("chat conversation request"),
    pointing=words("option number choice one st nd rd th"),
    shifts=words("next last"),
)

INFLECTION = Inflection(
    # The last makes "boxes" meet "box".
    plurals=((r"(?<=..)ies$", "y"), (r"(?<=..[^s])s$", ""), (r"(?<=...)e$", "")),
    before_stemming=(),
    by_ear=(("ph", "f"), ("c(?=[ei])|z", "s"), ("c?k", "c"), ("y", "i"), (r"(.)\1", r"\1")),
)
