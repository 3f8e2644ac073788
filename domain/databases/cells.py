"""What a spreadsheet's column holds. Its cells decide together, and no doubt is settled unseen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from domain.errors import Invalid

# It opens a workbook's own numbers, which are no text and so follow no convention.
NUMBER_MARK = "\N{INVISIBLE TIMES}"
# What people write in a column of numbers or dates where there is none.
NOTHING = r"(?i)(r\$)?\s*[-–—]+|n/?[ad]|null|none|nan"

Kind = Literal["integer", "number", "date", "time", "boolean"]
Convention = Literal["comma", "point", "day", "month"]


@dataclass(frozen=True)
class Reading:
    kind: Kind
    # What each cell must be, whole.
    pattern: str
    # The decimal mark, or what comes first in a date, if there is another way.
    convention: Convention | None = None


def _number(group: str, point: str) -> str:
    digits = rf"([1-9]\d{{0,2}}({group}\d{{3}})+|0|[1-9]\d*)({point}\d+)?"
    amount = rf"[-−]?\s?((R\$|US\$|[$€£])\s*)?[-−]?\s?{digits}\s?[-%€]?"
    return rf"{amount}|((R\$|US\$|[$€£])\s*)?\({amount}\)|{NUMBER_MARK}-?\d.*"


def _date(first: str, second: str) -> str:
    day = rf"\d{{4}}[-/]{_MONTH}[-/]{_DAY}|{first}[-/.]{second}[-/.](\d{{4}}|\d\d)"
    return rf"({day})([ T]{_TIME})?"


_DAY, _MONTH = r"(0?[1-9]|[12]\d|3[01])", r"(0?[1-9]|1[0-2])"
_TIME = r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?"
# A leading zero makes a code, such as a CPF or a CEP, and a code is text.
READINGS = (
    Reading("integer", rf"{NUMBER_MARK}?-?(0|[1-9]\d{{0,17}})"),
    Reading("number", _number(r"[. ]", ","), "comma"),
    Reading("number", _number("[, ]", r"\."), "point"),
    Reading("date", _date(_DAY, _MONTH), "day"),
    Reading("date", _date(_MONTH, _DAY), "month"),
    Reading("time", _TIME),
    Reading("boolean", f"{NUMBER_MARK}(true|false)"),
)
_OF_LOCALE: dict[str, set[Convention]] = {
    "pt-BR": {"comma", "day"},
    "en-GB": {"point", "day"},
    "en-US": {"point", "month"},
}


@dataclass(frozen=True)
class Cell:
    line: int
    text: str


@dataclass(frozen=True)
class ColumnProfile:
    """What was found in one column."""

    title: str
    filled: int
    # How many cells each likely reading takes, and the first that it does not.
    fits: dict[Reading, int]
    strays: dict[Reading, Cell]
    # The first cell that two conventions would read differently.
    doubt: Cell | None = None

    @property
    def whole(self) -> list[Reading]:
        return [reading for reading, count in self.fits.items() if count == self.filled]


def read_columns(
    columns: Sequence[ColumnProfile], *, language: str, locale: str | None, delimiter: str
) -> tuple[list[Reading | None], list[str]]:
    """Each column's reading, None for text, and remarks on those that only a setting could settle."""
    shown = {it.whole[0].convention for it in columns if len(it.whole) == 1}
    usual: set[Convention] = {"day"} if language == "pt-BR" else set()
    # In any country, commas between cells go with a decimal point, and semicolons with a decimal comma.
    if (language, delimiter) not in (("pt-BR", ","), ("en", ";")):
        usual.add("comma" if language == "pt-BR" else "point")
    readings: list[Reading | None] = []
    remarks = []
    for column in columns:
        whole = column.whole
        if not whole:
            remarks += _as_text(column)
        elif len(whole) > 1 and whole[0].convention and (doubt := column.doubt):
            witnesses = (_OF_LOCALE.get(locale or "", set()), shown, usual)
            picks = ([it for it in whole if it.convention in witness] for witness in witnesses)
            if not (whole := next((pick for pick in picks if len(pick) == 1), [])):
                fix = "Give the database a `locale`: pt-BR, en-GB or en-US."
                raise Invalid("ambiguous_cell", f"{_at(column, doubt)} can be read in two ways. {fix}")
            if not locale:
                how = "first" if whole[0].kind == "date" else "as the decimal mark"
                remarks.append(f"{_at(column, doubt)} is read with the {whole[0].convention} {how}.")
        readings.append(whole[0] if whole else None)
    return readings, remarks


def _as_text(column: ColumnProfile) -> list[str]:
    """A sum that passed over a cell would be wrong, and amounts or dates kept as text would sort wrongly."""
    best = max(column.fits, key=column.fits.__getitem__, default=None)
    if not best or 2 * column.fits[best] < column.filled:
        return []
    at = _at(column, column.strays[best])
    if best.kind not in ("number", "date"):
        return [f"{at} makes the whole column text."]
    fix = "Correct it, or list the column under the database's `text`."
    raise Invalid("mixed_column", f"{at} is not a {best.kind} like the others. {fix}")


def _at(column: ColumnProfile, cell: Cell) -> str:
    return f"line {cell.line}, column '{column.title}': '{cell.text.removeprefix(NUMBER_MARK)[:40]}'"
