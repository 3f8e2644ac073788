"""English as it is typed. Apostrophes are dropped, so "don't" is `dont`."""

from domain.languages.en import cues as english_cues
from domain.languages.en import subjects as english_subjects
from domain.languages.en.signals import SIGNALS
from domain.languages.lexicon import Lexicon, numbered, respelt, words

_SPELLINGS = """
    you: u ya; your: ur; are: r; please: pls plz; thanks: thx thnx ty tks thanx thank_you cheers;
    ok: okay okey kk oki; yes: y yeah yep yup yea yeh aye; no: n nope nah; want to: wanna; going to: gonna;
    got to: gotta; let me: lemme; do not: dont; does not: doesnt; did not: didnt; is not: isnt aint;
    are not: arent; can not: cant cannot; will not: wont; have not: havent; was not: wasnt; i am: im;
    i have: ive; it is: its; that is: thats; what is: whats; where is: wheres; how is: hows; there is: theres;
    name is: names; you are: youre; we have: weve; i do not know: idk dunno; never mind: nvm nevermind;
    by the way: btw; because: cuz bc; about: abt approx; tomorrow: tmrw tmr tomorow tommorow tommorrow;
    today: tonight; email: e_mail; wifi: wi_fi; phone: tel telephone; urgent: asap urgently right_away;
    no rush: whenever no_hurry; hello: hi hey hiya heya howdy yo; bye: goodbye cya;
    someone: somebody anyone anybody; wrong: incorrect; people: ppl; appointment: appt; dollars: bucks usd;
    next: coming; monday: mon; tuesday: tue tues; wednesday: wed; thursday: thu thur thurs; friday: fri;
    saturday: sat
"""

ENGLISH = Lexicon(
    locale="en",
    date_format="long",
    region="US",
    month_first_in=words("US"),
    signals=SIGNALS,
    # "No." and "Mar." are left out: they end more sentences than they shorten words.
    abbreviations=words("mr mrs ms dr st ave rd approx dept vs"),
    stemmer="english",
    spellings=respelt(_SPELLINGS),
    mistyped=("representative", "operator", "cancel", "actually", "correct", "confirm", "urgent", "person"),
    cues=english_cues.CUES,
    stop=words("""
        a an the of to in on at by for from with about around into and or so as if than that this these those
        it i me my mine we us our you your he she his her they them their there here am is are was were be
        been being do does did have has had will would can could should may might must shall get got getting
        go going make put just only very really quite too some any all everything something thing things more
        much lot still already yet now then roughly approximately like think guess say said tell know see take
        use send sent gave typed prefer pick choose let lets looks look seems sounds up out when how what
        which where why who not without id ill mr mrs ms dr s total probably guys
    """),
    general=english_subjects.GENERAL,
    facts=english_subjects.FACTS,
    thesaurus=english_subjects.THESAURUS,
    negators=words("no not never none without nothing neither negative"),
    echoes=words("do have am is are did was will would can already always has does"),
    linkers=words("is are to be"),
    question_words=words("what which who where how when why describe tell"),
    type_names={
        "name": words("name surname"),
        "email": words("email"),
        "phone": words("phone mobile cell whatsapp number"),
        "date": words("date day"),
        "cpf": words("cpf"),
        "cnpj": words("cnpj"),
        "cep": words("cep zip postcode"),
        "file": words("photo file picture attachment"),
    },
    numbers=numbered("""
        zero|none one two|couple three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen
    """)
    | numbered("twenty thirty forty|fourty fifty sixty seventy eighty ninety", 20, 10),
    scales={"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "grand": 1000, "million": 10**6},
    ordinals=numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1) | {"last": 0},
    decimal_mark=".",
    articles=words("one"),
    only=words("only just"),
    spans=words("h am pm minutes hours day days week weeks month months"),
    how_long=words("long duration"),
    how_many=words("many"),
    money=words("dollars pounds euros budget price amount spend income pay cost"),
    dates=(
        r"DAY(?: st| nd| rd| th)? (?:of )?MONTH(?: YEAR)?",
        r"MONTH (?:the )?DAY(?: st| nd| rd| th)?(?: YEAR)?",
        r"DAY(?: st| nd| rd| th) of (?P<next_month>next month)",
        r"(?:WEEKDAY )?(?:the )?DAY (?:st|nd|rd|th)",
        r"(?P<after>day after )?NAMED",
        r"WEEKDAY (?:of )?(?P<next_week>next week)",
        r"(?P<next_week>next week) (?:on )?WEEKDAY",
        r"(?P<ago>last) WEEKDAY",
        r"(?:next )?WEEKDAY",
        r"(?:COUNT|a) UNIT (?P<ago>ago)",
        r"in (?:about )?(?:a )?(?:COUNT (?:of )?)?UNIT",
        r"(?:COUNT|a) UNIT from now",
        r"(?P<month_end>end) of (?:the |this )?month",
    ),
    months=numbered(
        """january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sept|sep
        october|oct november|nov december|dec""",
        1,
    ),
    weekdays=numbered("monday tuesday wednesday thursday friday saturday sunday"),
    named_days=numbered("yesterday today tomorrow", -1),
    days_in={"day": 1, "days": 1, "week": 7, "weeks": 7, "month": 30, "months": 30},
    past=words("did was were last since happened bought purchased started"),
    birth=words("birth born"),
    date_leads=words("for on by next this in"),
    name_leads=words("it is i am this the my mr mrs ms dr full put use"),
    name_particles=words("de da van von der del la di"),
    not_names=english_subjects.NOT_NAMES,
)
