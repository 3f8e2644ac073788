"""A line that says what a query counted. It is made from the SQL, so it shows what really ran."""

import re
from collections.abc import Iterable
from datetime import date

from sqlglot import exp

from domain.databases.saying import shown
from domain.playbook.model import Playbook

LONGEST = 600

_SIGNS = {exp.EQ: "=", exp.NEQ: "≠", exp.GT: ">", exp.GTE: "≥", exp.LT: "<", exp.LTE: "≤"}
_SIGNS |= {exp.Add: "+", exp.Sub: "−", exp.Mul: "×", exp.Div: "÷"}
_NAMED: dict[type, str] = {exp.Sum: "sum", exp.Avg: "average", exp.Min: "least", exp.Max: "greatest"}
_NAMED |= {exp.Year: "year", exp.Month: "month", exp.Day: "day"}
_BETWEEN = {exp.And: "and", exp.Or: "or", exp.Like: "like", exp.ILike: "like"}
# These change how a value is written or compared, and not which value it is.
_PLAIN: tuple[type, ...] = (
    exp.Alias,
    exp.Cast,
    exp.TryCast,
    exp.Round,
    exp.Lower,
    exp.Upper,
    exp.Trim,
    exp.TsOrDsToDate,
)
_PLAIN += (exp.Where, exp.Having, exp.From, exp.Qualify)


def what_was_counted(query: exp.Query, playbook: Playbook) -> str:
    line = " ".join(_Words(query, playbook).of(query).split())
    return line if len(line) <= LONGEST else f"{line[:LONGEST]}…"


class _Words:
    def __init__(self, query: exp.Query, playbook: Playbook) -> None:
        self._playbook = playbook
        self._withs = {cte.alias: cte.this for cte in query.find_all(exp.CTE)}

    def of(self, node: exp.Expr) -> str:
        """What has no words here is shown as SQL."""
        kind = type(node)
        if kind in _PLAIN:
            return self.of(node.this)
        if kind in _NAMED:
            return self._say(_NAMED[kind], what=self.of(node.this))
        if kind in _SIGNS or kind in _BETWEEN:
            joint = _SIGNS.get(kind) or self._say(_BETWEEN[kind])
            denial = f"{self._say('not')} " if node.args.get("negate") else ""
            return f"{self.of(node.this)} {denial}{joint} {self.of(node.expression)}"
        match node:
            case exp.Select():
                return self._select(node)
            case exp.Union():
                return "; ".join([self.of(node.this), self.of(node.expression), *self._ending(node)])
            case exp.Subquery() | exp.Paren():
                return f"({self.of(node.this)})"
            case exp.Table():
                inner = self._withs.pop(node.name, None)
                return f"{node.name} ({self.of(inner)})" if inner else node.name
            case exp.Star() | exp.Column(is_star=True):
                return self._say("all")
            case exp.Column():
                return node.name.replace("_", " ")
            case exp.Literal():
                return self._literal(node)
            case exp.Count(this=exp.Star() | exp.Literal() | None):
                return self._say("rows")
            case exp.Count():
                return self._say("count", what=self.of(node.this))
            case exp.Distinct():
                return self._say("distinct", what=self._all(node.expressions))
            case exp.Extract() if node.name.lower() in ("year", "month", "day"):
                return self._say(node.name.lower(), what=self.of(node.expression))
            case exp.DateTrunc() | exp.TimestampTrunc() if node.text("unit").lower() in (
                "year",
                "month",
                "day",
            ):
                return self._say(node.text("unit").lower(), what=self.of(node.this))
            case exp.Between():
                low, high = (self.of(node.args[end]) for end in ("low", "high"))
                return self._say("between", what=self.of(node.this), low=low, high=high)
            case exp.Not():
                return f"{self._say('not')} ({self.of(node.this)})"
            case exp.Ordered():
                return (
                    self._say("falling", what=self.of(node.this))
                    if node.args.get("desc")
                    else self.of(node.this)
                )
        return node.sql(comments=False)

    def _select(self, select: exp.Select) -> str:
        parts, args = [self._all(select.expressions)], select.args
        if source := args.get("from_"):
            tables = [source, *(join.this for join in args.get("joins") or [])]
            parts[0] = self._say(
                "in", what=parts[0], tables=f" {self._say('and')} ".join(map(self.of, tables))
            )
        # Of a join's conditions, those that only match keys say nothing of what was counted.
        filters = [
            on for join in args.get("joins") or [] if (on := join.args.get("on")) and on.find(exp.Literal)
        ]
        filters += [args["where"]] if args.get("where") else []
        parts += [self._say("where", what=self.of(each)) for each in filters]
        if (group := args.get("group")) and group.expressions:
            parts.append(self._say("by", what=self._all(_placed(each, select) for each in group.expressions)))
        parts += [
            self._say("where", what=self.of(args[key])) for key in ("having", "qualify") if args.get(key)
        ]
        return ", ".join(parts + self._ending(select))

    def _ending(self, query: exp.Query) -> list[str]:
        """The order matters only where it decides which rows are left out."""
        limit, offset, order = (query.args.get(key) for key in ("limit", "offset", "order"))
        parts = (
            [self._say("order", what=self._all(_placed(it, query) for it in order.expressions))]
            if order
            else []
        )
        parts += [self._say("offset", what=self.of(offset.expression))] if offset else []
        parts += [self._say("limit", what=self.of(limit.expression))] if limit else []
        return parts if limit or offset else []

    def _literal(self, literal: exp.Literal) -> str:
        if not literal.is_string:
            return literal.name
        try:
            is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", literal.name)
            return shown(date.fromisoformat(literal.name), self._playbook) if is_day else f"“{literal.name}”"
        except ValueError:
            return literal.name

    def _all(self, nodes: Iterable[exp.Expr]) -> str:
        return ", ".join(map(self.of, nodes))

    def _say(self, key: str, **values: str) -> str:
        return self._playbook.say(f"counted_{key}", **values)


def _placed(node: exp.Expr, query: exp.Query) -> exp.Expr:
    """`GROUP BY 1` and `ORDER BY 2` name an output by its place."""
    if isinstance(node, exp.Ordered):
        return exp.Ordered(this=_placed(node.this, query).copy(), desc=node.args.get("desc"))
    is_place = isinstance(node, exp.Literal) and node.is_int and 0 < int(node.name) <= len(query.selects)
    return query.selects[int(node.name) - 1] if is_place else node
