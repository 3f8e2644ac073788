"""`when` and `options_from`, in Jinja's sandbox. Only a playbook's text is compiled, never a value."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import ChainableUndefined, TemplateSyntaxError, UndefinedError, nodes
from jinja2.exceptions import SecurityError
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from domain.steps.placeholders import Name

LARGEST_POWER = 64
# Habits from other languages, and what to write instead.
_HINTS = (
    (r"\{", "write names without braces"),
    (r"&&|\|\||!(?!=)", "write and, or and not"),
    (r"(?<![<>!=])=(?!=)|===", "compare with =="),
)


class StepError(Exception):
    """A step cannot be worked out from the values at hand. Its text quotes none of them."""


class _Missing(ChainableUndefined):
    """A skipped answer or an absent key. Comparing it is false, and the rest of the expression counts."""

    def _is_false(self, other: object) -> Any:
        return False

    __lt__ = __le__ = __gt__ = __ge__ = _is_false
    __hash__ = ChainableUndefined.__hash__

    def __eq__(self, other: object) -> bool:
        return _is_none(other)

    def _is_no_number(self) -> Any:
        """So that the filters `int` and `float` give their default."""
        raise TypeError

    __int__ = __float__ = _is_no_number


class _Null(_Missing):
    """A system's no, or a null in a result. Only `is defined` tells it from what is missing."""


def _nullable(value: object) -> object:
    return _Null() if value is None else value


def _is_none(value: object) -> bool:
    return value is None or isinstance(value, _Missing)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def getattr(self, value: Any, attribute: str) -> Any:
        """`pedido.items` is the order's items, even if it has none, and not a method of Python's."""
        if isinstance(value, dict):
            return self.getitem(value, attribute)
        return super().getattr(value, attribute)

    def getitem(self, value: Any, argument: Any) -> Any:
        if isinstance(value, dict) and argument not in value:
            return _Missing(obj=value, name=argument)
        return _nullable(super().getitem(value, argument))

    def call(self, context: Context, method: Any, /, *args: Any, **kwargs: Any) -> Any:
        """With brackets, as in `pedido.items()`, it is the method after all."""
        if isinstance(method, _Missing) and isinstance(method._undefined_obj, dict):
            method = super().getattr(method._undefined_obj, str(method._undefined_name))
        return super().call(context, method, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """A number that a customer gave must not decide how much memory is taken."""
        if isinstance(left, str | list | tuple) or isinstance(right, str | list | tuple):
            raise TypeError
        if operator == "**" and right > LARGEST_POWER:
            raise OverflowError
        return super().call_binop(context, operator, left, right)


_SANDBOX = _Sandbox(undefined=_Missing, optimized=False)
_SANDBOX.tests |= {
    "none": _is_none,
    "defined": lambda value: type(value) is not _Missing,
    "undefined": lambda value: type(value) is _Missing,
}
_SANDBOX.globals.clear()


class Expression:
    def __init__(self, source: str) -> None:
        self._source = source
        try:
            self._run = _SANDBOX.compile_expression(source)
            tree = nodes.Output([Parser(_SANDBOX, source, state="variable").parse_expression()])
        except (TemplateSyntaxError, RecursionError, SyntaxError) as error:
            hint = next((f"; {hint}" for habit, hint in _HINTS if re.search(habit, source)), "")
            raise ValueError(f"'{source}' is not an expression: {str(error).rstrip('.')}{hint}") from None
        for use in tree.find_all((nodes.Filter, nodes.Test)):
            is_filter = isinstance(use, nodes.Filter)
            if use.name not in (_SANDBOX.filters if is_filter else _SANDBOX.tests):
                raise ValueError(f"'{source}' uses a {'filter' if is_filter else 'test'} that does not exist")
        self.names: list[Name] = [(name.name,) for name in tree.find_all(nodes.Name)]
        methods = [call.node for call in tree.find_all(nodes.Call)]
        if function := next((it.name for it in methods if isinstance(it, nodes.Name)), None):
            raise ValueError(f"'{source}' calls {function}(): use a filter instead, as in `lista | length`")
        # Each name that is compared with a fixed value, and that value.
        self.comparisons = [it for each in tree.find_all(nodes.Compare) for it in _compared(each)]
        for key in tree.find_all(nodes.Getattr):
            if key.attr.startswith("__"):
                raise ValueError(f"'{source}' reaches for '{key.attr}', which an expression may not")
            if isinstance(key.node, nodes.Name) and key not in methods:
                self.names.append((key.node.name, key.attr))

    def value(self, values: Mapping[str, object]) -> object:
        """None where it takes a value that there is not, as in `idade + 1` with no age given."""
        try:
            value = self._run({name: _nullable(it) for name, it in values.items()})
            # Filters such as `map` are lazy.
            return list(value) if isinstance(value, Iterator) else value
        except UndefinedError:
            return None
        except SecurityError:
            raise StepError(f"'{self._source}' does what an expression may not") from None
        except Exception as error:
            cause = f"'{self._source}' does not fit the values that it was given ({type(error).__name__})"
            raise StepError(cause) from None


def _compared(comparison: nodes.Compare) -> Iterator[tuple[str, object]]:
    name, other = comparison.expr, comparison.ops[0].expr
    if isinstance(name, nodes.Name):
        if comparison.ops[0].op not in ("in", "notin"):
            others = [other]
        else:
            others = other.items if isinstance(other, nodes.List | nodes.Tuple) else []
        yield from ((name.name, it.value) for it in others if isinstance(it, nodes.Const))


@lru_cache(maxsize=4096)
def expression(source: str) -> Expression:
    """Raises `ValueError`, with the cause, for what is no expression."""
    return Expression(source)
