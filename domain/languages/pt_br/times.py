"""Dates and times in Portuguese. The patterns see standard spellings, so "que vem" is "proximo"."""

from domain.languages.lexicon import numbered, words
from domain.languages.tables import Times

_YEAR = (
    r"(?: (?:de )?YEAR(?! h)| de (?P<short_year>\d\d)(?! h)"
    r"| (?:do |no )?(?P<next_year>ano proximo|proximo ano)"
    r"| (?:do |no )?(?P<last_year>ano passado)| (?P<this_year>este ano))?"
)
_ON = r"(?:(?:proximo )?WEEKDAY )?(?:dia )?"
_DAY = r"DAY(?: o| º)?"
_OTHER_MONTH = r"(?:(?P<next_month>mes proximo|proximo mes)|(?P<last_month>mes passado))"
_OF_MONTH = rf"(?:de MONTH{_YEAR}|do {_OTHER_MONTH}|(?P<this_month>do mes|este mes))"
_OTHER_WEEK = (
    r"(?:(?P<next_week>semana proximo|proximo semana|outra semana)|(?P<last_week>semana passada)"
    r"|(?P<this_week>essa semana|esta semana))"
)
_MINUTES = r"(?: (?:e )?(?:MIN|(?P<half>meia))(?: minutos?)?| e (?P<few>\d)(?: minutos?)?)?"

TIMES = Times(
    dates=(
        rf"{_ON}(?P<iso>\d{{4}}[-/]\d\d?[-/]\d\d?)",
        rf"{_ON}DAY(?P<mark>[-/.])(?P<month>\d\d?)"
        rf"(?:(?P=mark)(?:(?P<long_year>\d{{4}})|(?P<two_digits>\d\d))|{_YEAR})",
        rf"NTH(?: [ºªoa])? WEEKDAY {_OF_MONTH}",
        rf"(?P<month_end>ultimo dia) {_OF_MONTH}",
        rf"{_ON}{_DAY} (?:dia )?(?:de |do )?MONTH(?: (?P<two_digits>[3-9]\d)$|{_YEAR})",
        rf"{_ON}{_DAY} (?:dia )?(?:do {_OTHER_MONTH}|(?P<this_month>este mes))",
        rf"(?:MONTH|{_OTHER_MONTH}) (?:no )?dia {_DAY}",
        rf"{_ON}{_DAY} (?:do|de) (?:mes )?(?P<month>\d\d?){_YEAR}",
        rf"{_ON}dia {_DAY}",
        r"WEEKDAY DAY$",
        r"(?:(?P<after>depois de )|(?P<before>antes de ))?NAMED",
        rf"WEEKDAY (?:da |na |de )?{_OTHER_WEEK}",
        rf"{_OTHER_WEEK} (?:na |no )?WEEKDAY",
        r"WEEKDAY (?P<ago>passad[ao])",
        r"(?P<ago>ultim[ao]) WEEKDAY",
        r"(?:proximo )?WEEKDAY(?: proximo)?(?! (?:opcao|via|vez))",
        r"(?P<ago>ha|faz|tem) (?:uns |umas )?COUNT UNIT(?: atras)?",
        r"COUNT UNIT (?P<ago>atras)",
        r"(?:daqui|em|dentro de)(?: a| ha)?(?: uns| umas)? COUNT UNIT",
        r"(?P<month_end>fim|final) (?P<this_month>do mes|este mes)(?! proximo)",
    ),
    clock=(
        r"(?P<duration>em|daqui|daqui a|ha|faz|por)(?: umas)? HOUR (?:h|horas?)",
        r"(?P<to>5|10|15|20|25)(?: minutos)? para (?:as |a |o )?(?:HOUR(?: h| horas?)?|(?P<noon>meio dia))",
        rf"(?:ao |a )?(?:(?P<noon>meio dia)|(?P<midnight>meia noite)){_MINUTES}",
        r"(?:(?:as|das) )?HOUR(?P<mark>:)MIN(?::00)?(?: h| horas?)?",
        r"(?P<lead>(?:as|das) )?HOUR[.,]MIN(?P<mark> h| horas?)?",
        rf"(?P<lead>(?:as|das) )?HOUR(?P<mark> h| horas?)?{_MINUTES}"
        r"(?P<period> (?:da|de) (?:manha|tarde|noite|madrugada))?",
    ),
    months=numbered(
        """janeiro|jan fevereiro|fev marco|mar abril|abr maio|mai junho|jun julho|jul agosto|ago setembro|set
        outubro|out novembro|nov dezembro|dez""",
        1,
    ),
    weekdays=numbered("segunda terca quarta|qua quinta|qui sexta sabado domingo"),
    named_days=numbered("anteontem ontem hoje amanha", -2),
    days_in=dict.fromkeys(("dia", "dias"), 1)
    | dict.fromkeys(("semana", "semanas"), 7)
    | dict.fromkeys(("mes", "meses"), 30)
    | dict.fromkeys(("ano", "anos"), 365),
    day_ordinals={"primeiro": 1},
    ordinal_mark="º",
    periods={"madrugada": (0, 6), "manha": (1, 12), "cedo": (5, 12), "almoco": (11, 15), "tarde": (12, 19)}
    | {"noite": (18, 24), "jantar": (18, 24)},
    past=words("""
        foi comprou compra aconteceu ocorreu comecou fez recebeu ultima ultimo desde ocorrido saiu pagou
        admissao emissao acidente
    """),
    birth=words("nascimento nasceu nasci"),
    starting=words("entrada inicio comecar chegada ida partir retirada"),
    ending=words("saida volta retorno devolucao termino fim ate checkout"),
    leads=words("para na no ate dia proximo daqui essa este"),
    date_format="short",
    month_first_in=words(""),
)
