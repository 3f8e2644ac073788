"""The English words that turn or limit what a sentence says."""

from domain.languages.lexicon import numbered, words
from domain.languages.meaning import MeaningWords, groups, pairs

MEANING = MeaningWords(
    yes=words("yes sure"),
    negators=words("""no not never cannot neither nor none nobody nothing non forbidden prohibited impossible
        unavailable unable"""),
    without=words("without"),
    contrasts=words("but however although though except unless"),
    joints=words(", : and"),
    exceptions=words("except unless excluding"),
    limits=groups("""only just solely exclusively, up within maximum most limit until,
        least minimum over above, if provided when"""),
    opposites=pairs("""before advance / after, minimum least / maximum most, more / less fewer,
        above over / below under, inside / outside, business working / calendar, free / paid charged,
        open opens / close closes closed, required mandatory / optional, first / last,
        include includes included / exclude excludes excluded"""),
    units=numbered("minute|minutes|min hour|hours|h day|days week|weeks month|months year|years % dollars"),
    stop=words("""the and for with from that this these those are was were has have had does did can may will
        you your our its they their there also any"""),
)
