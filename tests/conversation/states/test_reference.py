"""The tables in docs/states.md come from the code. Run this file to write them again."""

import re
from pathlib import Path

from domain.actions import EFFECTS, Action
from domain.states import AGENTS, EDGES, TERMINAL_STATES

PAGE = Path(__file__).parents[3] / "docs" / "states.md"


def diagram():
    arrows = [("[*]", "NEW"), *EDGES, *((state, "[*]") for state in sorted(TERMINAL_STATES))]
    return ["```mermaid", "stateDiagram-v2", *(f"    {a} --> {b}" for a, b in arrows), "```"]


def edges():
    rows = (f"| `{source}` | `{target}` | {trigger} |" for (source, target), trigger in EDGES.items())
    return ["| From | To | Trigger |", "|---|---|---|", *rows]


def actions():
    def effect(state, action):
        target = EFFECTS.get((state, action), "refused")
        return "stays" if target is None else target if target == "refused" else f"`{target}`"

    rows = [["`s`", "Name", *(f"`{agent}` in `{state}`" for state, agent in AGENTS.items())], ["---"] * 6]
    rows += [[str(a.value), f"`{a.name}`", *(effect(state, a) for state in AGENTS)] for a in Action]
    return [f"| {' | '.join(row)} |" for row in rows]


def regenerated(page):
    for part in (diagram, edges, actions):
        block = rf"(?<=<!-- {part.__name__} -->\n).*?(?=<!-- end -->)"
        page, found = re.subn(block, "\n".join(part()) + "\n", page, count=1, flags=re.DOTALL)
        assert found == 1
    return page


def test_the_state_reference_matches_the_tables():
    page = PAGE.read_text()
    assert page == regenerated(page), "Run: python tests/conversation/states/test_reference.py"


if __name__ == "__main__":
    PAGE.write_text(regenerated(PAGE.read_text()))
