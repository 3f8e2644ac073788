"""A model's SQL is untrusted. What runs is written again from its parse, of which every node is allowed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError

from domain.databases.tables import MOST_ROWS, Base, QueryFailed, sql_name
from domain.knowledge.passages import TableDescription
from domain.languages.lexicon import words

LONGEST_SQL = 4000
MOST_SELECTS = 8
# Each joining of texts can double a value, and a server's memory is not ours to cap.
MOST_JOINED_TEXTS = 8

# sqlglot's names. None of these writes, locks, sleeps, reads a file or a setting, or makes a long value.
_ALLOWED = words("""
    Select Union Intersect Except Subquery With CTE From Join Where Group Having Order Ordered Limit Offset
    Distinct Qualify Table TableAlias Alias Column Identifier Star Literal Boolean Null Paren Tuple Var
    And Or Not EQ NEQ GT GTE LT LTE Is In Between Like ILike Exists Case If NullSafeEQ NullSafeNEQ
    Add Sub Mul Div IntDiv Mod Neg Cast TryCast DataType DataTypeParam Interval
    Count CountIf Sum Avg Min Max Median Stddev StddevPop StddevSamp Variance PercentileCont PercentileDisc
    ArgMax ArgMin Filter WithinGroup Window WindowSpec RowNumber Rank DenseRank Lag Lead FirstValue LastValue
    Abs Round Floor Ceil Sign Sqrt Coalesce Nullif Greatest Least
    Lower Upper Trim Length Substring Left Right SplitPart StrPosition StartsWith Contains Concat DPipe
    CurrentDate CurrentTimestamp Extract Year Quarter Month Week Day DayOfMonth DayOfWeek DayOfWeekIso Hour
    Date DateTrunc TimestampTrunc DateAdd DateSub DateDiff TimestampDiff DateFromParts LastDay
    TimeToStr ToChar StrToDate StrToTime TsOrDsToDate TsOrDsToTimestamp
""")
# Functions that sqlglot passes on by name.
_ALLOWED_BY_NAME = words(
    "age date date_part datetime julianday now strftime strip_accents total unaccent weekday"
)
_TYPES = exp.DataType.NUMERIC_TYPES | exp.DataType.TEMPORAL_TYPES | {exp.DType.TEXT, exp.DType.VARCHAR}


@dataclass(frozen=True)
class Checked:
    sql: str
    # As the model wrote it, to say what was counted from.
    tree: exp.Query


def checked(sql: str, base: Base, question: str) -> Checked:
    """Raises `QueryFailed`, with a cause that the model can act on."""
    # Servers differ on what a backslash in a string means.
    if len(sql) > LONGEST_SQL or "\\" in sql or "\0" in sql:
        raise QueryFailed(f"write at most {LONGEST_SQL} characters, and no backslash")
    try:
        statements = [each for each in sqlglot.parse(sql, read=base.dialect) if each]
        if len(statements) != 1 or not isinstance(tree := statements[0], exp.Select | exp.SetOperation):
            raise QueryFailed("write exactly one SELECT")
        _check_nodes(tree)
        safe = tree.copy()
        _resolve_columns(safe, _resolve_tables(safe, base))
        _check_figures(tree, question)
        if not safe.args.get("limit"):
            safe = safe.limit(MOST_ROWS + 1)
        written = safe.sql(base.dialect, identify=True, comments=False, unsupported_level=ErrorLevel.RAISE)
        return Checked(written, tree)
    except (SqlglotError, RecursionError) as error:
        raise QueryFailed(f"it is not valid SQL: {str(error).partition(chr(10))[0]}") from None


def _check_nodes(tree: exp.Query) -> None:
    for node in tree.walk():
        if isinstance(node, exp.Anonymous):
            is_allowed = isinstance(node.this, str) and node.name.lower() in _ALLOWED_BY_NAME
        elif isinstance(node, exp.DataType):
            # A fixed width pads its value to any size.
            is_allowed = node.this in _TYPES or (node.this is exp.DType.CHAR and not node.expressions)
        elif isinstance(node, exp.Var):
            # It is written out with no quotes.
            is_allowed = bool(re.fullmatch(r"\w+", node.name))
        else:
            is_allowed = type(node).__name__ in _ALLOWED and not node.args.get("recursive")
        if not is_allowed:
            raise QueryFailed(f"this is not allowed: {node.sql()[:80]}")
    if len(list(tree.find_all(exp.Select))) > MOST_SELECTS:
        raise QueryFailed(f"use at most {MOST_SELECTS} SELECTs")
    joinings = tree.find_all(exp.Concat, exp.DPipe)
    if sum(max(len(each.expressions) - 1, 1) for each in joinings) > MOST_JOINED_TEXTS:
        raise QueryFailed("it joins too many texts")


def _resolve_tables(tree: exp.Query, base: Base) -> list[TableDescription]:
    """Each table becomes a listed one, or a WITH's under a name of ours, which can stand for nothing else."""
    listed = {table.name.lower(): table for table in base.tables}
    own = {cte.alias.lower(): f"prosa_with_{n}" for n, cte in enumerate(tree.find_all(exp.CTE))}
    if taken := own.keys() & listed.keys():
        raise QueryFailed(f"give the WITH another name than {min(taken)}")
    for cte in tree.find_all(exp.CTE):
        cte.args["alias"].set("this", exp.to_identifier(own[cte.alias.lower()]))
    used = []
    for table in list(tree.find_all(exp.Table)):
        name = ".".join(part.name for part in table.parts).lower()
        if not isinstance(table.this, exp.Identifier) or not (name in listed or name in own):
            raise QueryFailed(f"there is no table {table.sql()[:80]}; there are only {', '.join(listed)}")
        if not table.alias:
            table.set("alias", exp.TableAlias(this=exp.to_identifier(table.name)))
        used += [listed[name]] if name in listed else []
        schema, _, bare = (listed[name].name if name in listed else own[name]).rpartition(".")
        table.set("this", exp.to_identifier(bare))
        table.set("db", exp.to_identifier(schema) if schema else None)
    if not used:
        raise QueryFailed("it must read one of the tables")
    return used


def _resolve_columns(tree: exp.Query, tables: Sequence[TableDescription]) -> None:
    """Every name will be quoted, so each is given the spelling of its column, or of its first use."""
    spelling = {column.name.lower(): column.name for table in tables for column in table.columns}
    aliases = [each.args["alias"] for each in tree.find_all(exp.Alias)]
    aliases += [column for each in tree.find_all(exp.TableAlias) for column in each.columns]
    for alias in aliases:
        alias.set("this", spelling.setdefault(alias.name.lower(), alias.name))
    for name in (each.this for each in tree.find_all(exp.TableAlias) if each.this):
        name.set("this", name.name.lower())
    for column in tree.find_all(exp.Column):
        if column.table:
            column.set("table", exp.to_identifier(column.table.lower()))
            column.set("db", None)
        if not column.is_star:
            if not (real := spelling.get(column.name.lower()) or spelling.get(sql_name(column.name))):
                raise QueryFailed(f"there is no column {column.name[:80]} in those tables")
            column.this.set("this", real)


def _check_figures(tree: exp.Query, question: str) -> None:
    """A constant or a column's title would let a model put a figure of its own among the rows'."""
    conditions = " ".join(each.sql() for each in tree.find_all(exp.Predicate, exp.Limit))
    known = set(re.findall(r"\d+", f"{question} {conditions}"))
    for output in (each for select in tree.find_all(exp.Select) for each in select.expressions):
        if isinstance(output.parent and output.parent.parent, exp.Exists):
            continue
        is_constant = not output.find(exp.Column, exp.Star, exp.Count, exp.Window)
        is_label = output.unalias().is_string
        own = output.sql() if is_constant else output.alias
        is_sum_of_nothing = is_constant and not is_label and bool(output.find(exp.Literal))
        if is_sum_of_nothing or not set(re.findall(r"\d\d+", own)) <= known:
            raise QueryFailed(f"every figure must come from the tables, unlike {output.sql()[:80]}")
