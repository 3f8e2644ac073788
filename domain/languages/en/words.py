"""English as it is typed. Apostrophes are dropped, so "don't" is `dont`."""

from domain.languages.en import cues, grammar, numerals, signals, subjects, times
from domain.languages.lexicon import Lexicon, respelt, words

_SPELLINGS = """
    she is: shes; he is: hes; they are: theyre; m: m_2; we would: we'd; we will: we'll; we are: we're;
    it will: itll; there will: therell; years: yrs; year: yr; surname: last_name family_name;
    and outside: and_out; it would: itd; would not: wouldnt; you: u ya; your: ur; are: r; please: pls plz;
    thanks: thx thnx ty tks thanx thank_you cheers; ok: okay okey kk oki; yes: y yeah yep yup yea yeh aye;
    no: n nope nah; want to: wanna; going to: gonna; got to: gotta; let me: lemme; do not: dont;
    does not: doesnt; did not: didnt; is not: isnt aint; are not: arent; can not: cant cannot; will not: wont;
    have not: havent; was not: wasnt; i am: im; i have: ive; it is: its; that is: thats; what is: whats;
    where is: wheres; how is: hows; there is: theres; name is: names; you are: youre; we have: weve;
    i do not know: idk dunno; never mind: nvm nevermind; by the way: btw; because: cuz bc; about: abt approx;
    tomorrow: tmrw tmr tomorow tommorow tommorrow; email: e_mail; wifi: wi_fi; phone: tel telephone;
    minimum: at_least; except: anything_but any_day_but anytime_but any_time_but everything_but every_day_but;
    urgent: asap urgently right_away as_soon_as_possible as_soon_as_you_can straight_away soonest
    as_fast_as_possible as_quickly_as_possible; no rush: whenever no_hurry; hello: hi hey hiya heya howdy yo;
    bye: goodbye cya; someone: somebody anyone anybody; wrong: incorrect; people: ppl; appointment: appt;
    dollars: bucks usd; next: coming; monday: mon; tuesday: tue tues; wednesday: wed;
    thursday: thu thur thurs; friday: fri; saturday: sat
"""

ENGLISH = Lexicon(
    locale="en",
    region="US",
    stemmer="english",
    spellings=respelt(_SPELLINGS),
    # "No." and "Mar." are left out: they end more sentences than they shorten words.
    abbreviations=words("mr mrs ms dr st ave rd approx dept vs"),
    mistyped=("representative", "operator", "cancel", "actually", "correct", "confirm", "urgent", "person"),
    cues=cues.CUES,
    stop=words("""
        a an the of to in on at by for from with about around into and or so as if than that this these those
        it i me my mine we us our you your he she his her they them their there here am is are was were be
        been being do does did have has had will would can could should may might must shall get got getting
        go going make put just only very really quite too some any all everything something thing things more
        much lot still already yet now then roughly approximately like think guess say said tell know see take
        use send sent gave typed prefer pick choose let lets looks look seems sounds up out when how what
        which where why who not without id ill mr mrs ms dr s total probably guys
    """),
    general=subjects.GENERAL,
    facts=subjects.FACTS,
    thesaurus=subjects.THESAURUS,
    type_names={
        "name": words("name surname"),
        "email": words("email"),
        "phone": words("phone mobile cell whatsapp number"),
        "date": words("date day"),
        "time": words("time"),
        "cpf": words("cpf"),
        "cnpj": words("cnpj"),
        "cep": words("cep zip postcode"),
        "file": words("photo file picture attachment"),
    },
    spoken_marks={"dot": "."},
    grammar=grammar.GRAMMAR,
    numerals=numerals.NUMERALS,
    times=times.TIMES,
    naming=subjects.NAMING,
    inflection=grammar.INFLECTION,
    signals=signals.SIGNALS,
)
