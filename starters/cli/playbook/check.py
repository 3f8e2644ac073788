"""`prosa check`."""

import io
import sys
import textwrap
from pathlib import Path

from rich.console import Console

from activities.adapters.playbook.folder import Playbooks
from activities.services.playbook.checking import ScriptResult, play_scripts, unreached_steps
from activities.services.playbook.doubts import warnings_about
from domain.errors import Invalid
from domain.states import EDGES


def check(folder: Path = Path(), /) -> None:
    """Validate playbooks and run their scripted conversations, with no server and no model.

    Parameters
    ----------
    folder
        The playbooks, with their scripts (*.test.yaml) beside them.
    """
    playbooks = Playbooks(folder)
    if not playbooks.all():
        raise Invalid("no_playbooks", f"{folder} holds no playbook (*.yaml); `prosa init` makes one.")
    played = play_scripts(playbooks)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    for playbook in playbooks.all():
        console.print(f"{playbook.id} is valid (access: {playbook.access})", style="bold")
        for warning in dict.fromkeys(warnings_about(playbooks, playbook)):
            console.print(f"  Warning: {warning}", style="yellow")
        own = [result for result in played if result.playbook == playbook.id]
        for result in own:
            _show(console, result)
        if own and (unreached := unreached_steps(playbooks, playbook, own)):
            console.print("  Steps that no script reached:", style="yellow")
            console.print(textwrap.indent("\n".join(unreached), "    "), style="yellow")
        _show_coverage(console, own)
    if failed := sum(bool(result.problems) for result in played):
        raise Invalid("script_failed", f"{failed} of {len(played)} conversations went wrong.")
    console.print(f"Conversations passed: {len(played)}", style="green")


def _show(console: Console, result: ScriptResult) -> None:
    if not result.problems:
        console.print(f"  ✓ {result.name}", style="green")
        return
    console.print(f"  ✗ {result.name}", style="red")
    for speaker, text in result.transcript:
        console.print(f"{speaker:>12}: {textwrap.indent(text, ' ' * 14).lstrip()}", style="dim")
    for problem in result.problems:
        console.print(f"    {problem}", style="red")


def _show_coverage(console: Console, results: list[ScriptResult]) -> None:
    if not results:
        console.print("  No script plays it yet.\n", style="dim")
        return
    walked = {edge for result in results for edge in result.edges}
    console.print(f"  Edges covered: {len(walked)} of {len(EDGES)}")
    for source in dict.fromkeys(source for source, _ in EDGES):
        console.print(f"    {source:<15} →", end="")
        for edge in (edge for edge in EDGES if edge[0] is source):
            mark, style = ("✓", "green") if edge in walked else ("·", "dim")
            console.print(f"  {mark} {edge[1]}", style=style, end="")
        console.print()
    console.print()
