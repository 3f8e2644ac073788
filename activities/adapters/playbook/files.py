"""Reads hand-written files, and names the file, line and cause of whatever is wrong in them."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.reader import ReaderError

from domain.errors import Invalid
from domain.playbook.validation import Place, Unquoted, unknown

MAX_YAML_BYTES = 256 * 1024
MAX_DEPTH = 16
# Counted with aliases expanded.
MAX_VALUES = 50_000

M = TypeVar("M", bound=BaseModel)
# The keys under which `${NAME}` and `${NAME:-default}` read the environment. Nothing there is ever shown.
SECRET_KEYS = ("systems", "databases", "events")
# What other tools call some of a step's keys.
_ELSEWHERE = {
    "if": "when",
    "condition": "when",
    "body": "json",
    "data": "json",
    "query": "sql",
    "regex": "pattern",
}
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


class BrokenFiles(Invalid):
    """One `file:line: cause` for each problem."""

    def __init__(self, *problems: str) -> None:
        super().__init__("broken_playbook", "\n".join(problems))
        self.problems = problems


def file_beside(folder: Path, name: str) -> Path:
    """Raises `ValueError` unless it is a file in the playbooks' folder."""
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"'{name}' is outside the playbooks' folder")
    if not path.is_file():
        raise ValueError(f"there is no file '{name}' beside the playbook")
    return path


def read_text(path: Path, limit: int) -> str:
    try:
        if path.stat().st_size > limit:
            raise BrokenFiles(f"{path}:1: the file is larger than {limit // 1024} KB")
        # Text copied from a web page brings no-break spaces, which YAML does not take for spaces.
        return path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BrokenFiles(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise BrokenFiles(f"{path}:1: {error.strerror}") from None


@dataclass
class YamlFile:
    """A file's data, with the line of each value in it."""

    path: Path
    lines: dict[Place, int] = field(default_factory=lambda: {(): 1})
    _variable_problems: list[str] = field(default_factory=list)

    def read(self, model: type[M]) -> M:
        data = self._data(self._compose(), ())
        if self._variable_problems:
            raise BrokenFiles(*self._variable_problems)
        try:
            return model.model_validate(data)
        except ValidationError as error:
            # A list whose items are all wrong is also called too short, which would only mislead.
            errors = [found for found in error.errors() if found["type"] != "too_short" or not found["input"]]
            raise BrokenFiles(*(it for found in errors for it in self._explain(model, found))) from None

    def problem(self, place: Sequence[str | int], cause: str) -> str:
        """`cause`, at the line of `place` or of the nearest thing that holds it."""
        around = (tuple(place[:length]) for length in range(len(place), -1, -1))
        return f"{self.path}:{next(self.lines[at] for at in around if at in self.lines)}: {cause}"

    def _compose(self) -> Node:
        text = read_text(self.path, MAX_YAML_BYTES)
        yaml = YAML(typ="safe", pure=True)
        yaml.max_depth = MAX_DEPTH
        try:
            root: Node | None = yaml.compose(text)
        except MaxDepthExceededError as error:
            line, cause = error.problem_mark.line, f"nested more than {MAX_DEPTH} levels deep"
        except MarkedYAMLError as error:
            line, cause = error.problem_mark.line, _syntax(error)
        except ReaderError as error:
            line, cause = (
                text.count("\n", 0, error.position),
                "a control character; save the file as UTF-8 text",
            )
        except (OverflowError, ValueError):
            line, cause = yaml.reader.line, "a \\U escape that is no character"
        else:
            if root is not None:
                return root
            line, cause = 0, "the file is empty"
        raise BrokenFiles(f"{self.path}:{line + 1}: {cause}")

    def _data(self, node: Node, place: Place) -> Any:
        """Scalars stay as typed, so that `010` and `1.50` survive as text. The model makes the numbers."""
        self.lines.setdefault(place, node.start_mark.line + 1)
        if len(place) > MAX_DEPTH or len(self.lines) > MAX_VALUES:
            limits = f"{MAX_VALUES} values or {MAX_DEPTH} levels"
            raise BrokenFiles(self.problem(place[:1], f"more than {limits}, once aliases are expanded"))
        if isinstance(node, ScalarNode):
            return self._scalar(node, place)
        if not isinstance(node, MappingNode):
            return [self._data(item, (*place, n)) for n, item in enumerate(node.value)]
        data = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise BrokenFiles(self.problem(place, "put quotes around text that starts with { or ["))
            inner = (*place, key.value)
            self.lines[inner] = key.start_mark.line + 1
            if key.value in data:
                raise BrokenFiles(self.problem(inner, f"the key '{key.value}' is given twice"))
            # A key with nothing after it takes its default. Between braces it is the tail of a text
            # that a comma cut short, and must be reported.
            is_bare = value.value == "" and not value.style
            if is_bare and node.flow_style and len(node.value) == 1 and "json" in place:
                raise BrokenFiles(
                    self.problem(inner, f'put quotes around the placeholder: "{{{key.value}}}"')
                )
            if not is_bare or node.flow_style:
                data[key.value] = self._data(value, inner)
        return data

    def _scalar(self, node: ScalarNode, place: Place) -> str | None:
        def look_up(variable: re.Match[str]) -> str:
            if (value := os.environ.get(variable[1]) or variable[2]) is None:
                cause = f"the variable {variable[1]} is not set; set it in the environment or in .env"
                self._variable_problems.append(self.problem(place, cause))
            return value or ""

        if str(node.tag).endswith(":null"):
            return None
        if place and place[0] in SECRET_KEYS:
            return _VARIABLE.sub(look_up, node.value)
        return node.value if str(node.tag).endswith(":str") else Unquoted(node.value)

    def _explain(self, model: type[BaseModel], error: ErrorDetails) -> Iterator[str]:
        if error["type"] == "several":
            yield from (self.problem(place, cause) for place, cause in error["ctx"]["found"])
            return
        place = (*error["loc"], *error.get("ctx", {}).get("where", ()))
        key = next((part for part in reversed(place) if isinstance(part, str)), "the file")
        match error["type"]:
            case "extra_forbidden":
                known = dict.fromkeys(_keys(model, place[:-1]))
                cause = (
                    f"'{key}' does not go with this kind of step"
                    if key in known
                    else unknown("key", key, known)
                )
                if (meant := _ELSEWHERE.get(key)) in known:
                    cause = f"unknown key '{key}'; did you mean '{meant}'?"
                if error["input"] is None:
                    cause += " (put quotes around text with a comma in it)"
            case "missing":
                cause = f"'{key}' is missing"
            case "authored" | "value_error":
                cause = error["msg"].removeprefix("Value error, ")
            case "literal_error" | "enum":
                choices = error["ctx"]["expected"].split("'")[1::2]
                cause = unknown(key, str(error["input"]), choices)
            case "model_type" | "dict_type":
                cause = f"{key}: expected lines of `key: value`"
            case "tuple_type":
                cause = f"{key}: expected a list, each item starting with `- `"
            case "string_type":
                cause = f"{key}: expected text; put quotes around text that has `: ` or starts with {{ or ["
            case _:
                cause = f"{key}: {error['msg']}"
        yield self.problem(place, cause)


def _syntax(error: MarkedYAMLError) -> str:
    if "'\\t'" in error.problem:
        return "YAML is indented with spaces, not tabs"
    if "mapping values are not allowed" in error.problem:
        return "check the indentation, and put quotes around text that has `: ` in it"
    if error.context and "flow" in error.context and error.problem.endswith(("'{'", "'?'")):
        return "between { } or [ ], put quotes around text that has a placeholder or a ?"
    since = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
    return f"not valid YAML: {error.problem}{since}"


def _keys(annotation: Any, place: Place) -> list[str]:
    """The keys that the model takes at `place`. For a step, those of every kind."""
    names = tuple(part for part in place if isinstance(part, str))
    if get_origin(annotation) is dict:
        return _keys(get_args(annotation)[1], names[1:])
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys(inner, names)]
    if names:
        inner = annotation.model_fields.get(names[0])
        return _keys(inner.annotation, names[1:]) if inner else []
    return [info.alias or name for name, info in annotation.model_fields.items()]
