"""Dates and times in English. The patterns see ordinals in digits, so "twenty-first" is "21 th"."""

from domain.languages.lexicon import numbered, words
from domain.languages.tables import Times

_YEAR = (
    r"(?: (?:of )?YEAR| (?P<century>19|20) (?P<two_digits>\d\d)| (?P<short_year>[3-9]\d)$"
    r"| (?:of )?(?:(?P<next_year>next)|(?P<last_year>last)|(?P<this_year>this)) year)?"
)
_TH = r"(?: (?:st|nd|rd|th))"
_ON = r"(?:(?:next )?WEEKDAY )?(?:the )?"
_OTHER_MONTH = r"(?:(?P<next_month>next)|(?P<last_month>last)|(?P<this_month>this|the)) month"
_OF_MONTH = rf"(?:of|in) (?:MONTH{_YEAR}|{_OTHER_MONTH})"
_OTHER_WEEK = r"(?:(?P<next_week>next)|(?P<last_week>last)|(?P<this_week>this)) week"
_HALF_DAY = r"(?: (?:(?P<am>am|a m)|(?P<pm>pm|p m)))?"

TIMES = Times(
    dates=(
        rf"{_ON}(?P<iso>\d{{4}}[-/]\d\d?[-/]\d\d?)",
        rf"{_ON}DAY(?P<mark>[-/.])(?P<month>\d\d?)(?:(?P=mark)(?:YEAR|(?P<two_digits>\d\d)))?",
        rf"NTH{_TH}? WEEKDAY {_OF_MONTH}",
        rf"(?P<month_end>last day) {_OF_MONTH}",
        rf"{_ON}DAY{_TH}? (?:day )?(?:of )?MONTH{_YEAR}",
        rf"{_ON}MONTH (?:the )?DAY{_TH}?{_YEAR}",
        rf"{_ON}DAY{_TH} (?:of )?{_OTHER_MONTH}",
        rf"{_OTHER_MONTH} on the DAY{_TH}",
        rf"{_ON}DAY{_TH}",
        r"(?:(?P<after>day after )|(?P<before>day before ))?NAMED",
        rf"WEEKDAY (?:of )?{_OTHER_WEEK}",
        rf"{_OTHER_WEEK} (?:on )?WEEKDAY",
        r"(?P<ago>last|this past) WEEKDAY",
        r"(?:next )?WEEKDAY",
        r"(?:COUNT|a) UNIT (?P<ago>ago)",
        r"in (?:about )?(?:a (?:(?P<few>\d) (?:of )?)?|COUNT )UNIT",
        r"(?:COUNT|a) UNIT from now",
        r"(?P<month_end>end) of (?:the |this )?(?P<this_month>month)",
    ),
    clock=(
        rf"(?:at )?(?:(?P<half>half)|(?:a )?(?P<quarter>quarter)|(?P<few>5|10|20|25)) (?P<mark>past) HOUR"
        rf"{_HALF_DAY}",
        rf"(?:at )?(?:(?:a )?(?P<quarter_to>quarter)|(?P<to>20|25)) (?P<mark>to) HOUR{_HALF_DAY}",
        r"(?:at )?(?:12 )?(?:(?P<noon>noon|midday)|(?P<midnight>midnight))",
        r"(?:at )?HOUR(?P<min>\d\d) (?:(?P<am>am)|(?P<pm>pm))",
        rf"(?:at )?HOUR(?P<mark>:)MIN(?::00)?{_HALF_DAY}",
        rf"(?P<lead>at )?HOUR(?:[. ]MIN)?(?P<mark> (?:oclock|o clock|h))?{_HALF_DAY}"
        r"(?P<period> (?:in the (?:morning|afternoon|evening)|at night))?",
    ),
    months=numbered(
        """january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sept|sep
        october|oct november|nov december|dec""",
        1,
    ),
    weekdays=numbered("monday tuesday wednesday thursday friday saturday sunday"),
    named_days=numbered("yesterday today|tonight tomorrow", -1),
    days_in=dict.fromkeys(("day", "days"), 1)
    | dict.fromkeys(("week", "weeks"), 7)
    | dict.fromkeys(("month", "months"), 30)
    | dict.fromkeys(("year", "years"), 365),
    day_ordinals=numbered(
        """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
        fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
        1,
    )
    | {"thirtieth": 30},
    ordinal_mark="th",
    periods={"morning": (1, 12), "lunch": (11, 15), "afternoon": (12, 18), "evening": (17, 24)}
    | {"night": (18, 24), "tonight": (18, 24), "dinner": (17, 24)},
    past=words("did was were last since happened bought purchase purchased started incident accident"),
    birth=words("birth born dob"),
    starting=words("start arrival arrive checkin pickup"),
    ending=words("end return departure leave leaving out checkout until"),
    leads=words("for on by next this in"),
    date_format="long",
    month_first_in=words("US"),
)
