"""Checks the files that a playbook names beside itself: functions, files to send, and spreadsheets."""

import ast
from collections.abc import Iterator
from pathlib import Path

from activities.adapters.playbook.files import file_beside
from activities.adapters.steps.systems import system_at
from domain.playbook.actions import PythonStep, SayStep
from domain.playbook.model import Playbook
from domain.playbook.references import Problem, placed_steps
from domain.playbook.validation import Place, unknown


def missing_neighbours(playbook: Playbook, folder: Path) -> Iterator[Problem]:
    # Each file, with the function that it must hold.
    named: list[tuple[Place, str, str]] = []
    for name, system in playbook.systems.items():
        named += [(("systems", name, "dev"), system.dev, "")] if system.dev else []
    for name, database in playbook.databases.items():
        named += [(("databases", name, "files", n), file, "") for n, file in enumerate(database.files)]
    for place, step in (it for topic in playbook.topics for it in placed_steps(playbook, topic)):
        if isinstance(step, PythonStep):
            file, _, function = step.python.partition(":")
            named.append(((*place, "python"), file, function))
        elif isinstance(step, SayStep) and step.local_file:
            named.append(((*place, "file"), step.local_file, ""))
        elif isinstance(step, SayStep) and _is_elsewhere(step.file or "", playbook):
            yield (*place, "file"), "this address is on none of the playbook's `systems`"
    for place, file, function in named:
        try:
            path = file_beside(folder, file)
            if function:
                _check_function(path, function)
        except (ValueError, OSError) as error:
            yield place, str(error)


def _is_elsewhere(file: str, playbook: Playbook) -> bool:
    return file.startswith("http") and not system_at(file, playbook.systems.values())


def _check_function(path: Path, function: str) -> None:
    """By reading, since running the file might call out."""
    try:
        module = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise ValueError(f"{path.name}:{error.lineno}: {error.msg}") from None
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    defined = {node.name: node for node in module.body if isinstance(node, kinds)}
    if (found := defined.get(function)) is None:
        if function not in (it for node in ast.walk(module) for it in _names_bound(node)):
            raise ValueError(unknown(f"function in {path.name}", function, defined))
    elif not found.decorator_list:
        count = len(found.args.posonlyargs + found.args.args)
        if count - len(found.args.defaults) > 2 or (count < 2 and not found.args.vararg):
            raise ValueError(f"{path.name}:{found.lineno}: {function} must take (values, key)")


def _names_bound(node: ast.AST) -> list[str]:
    if isinstance(node, ast.alias):
        return [node.asname or node.name]
    return [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []
