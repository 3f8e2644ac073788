"""A short run, and the same run's evidence with faults planted in it, which the checker must find."""

import subprocess
import sys
from copy import deepcopy

import pytest

from tests.chaos.cases import cases_of
from tests.chaos.checker import RULES, check
from tests.chaos.faults import KINDS, schedule
from tests.chaos.plants import PLANTS, Plot, repeat
from tests.chaos.report import table
from tests.chaos.run import run
from tests.chaos.scripts import PARTS
from tests.harness.stack import ROOT

# It kills Temporal late, so that the other faults find work to spoil.
SEED = 121


@pytest.fixture(scope="module")
async def evidence(tmp_path_factory):
    """Every script on each of its channels, under one brief fault of every kind."""
    folder = tmp_path_factory.mktemp("chaos")
    print(f"Seed {SEED}. The logs and evidence.json are in {folder}")
    size = {"conversations": len(PARTS), "faults": len(KINDS), "gap": 0.4, "length": 0.2}
    return await run(folder, seed=SEED, store="dynamodb", **size)


def test_the_guarantees_hold_under_every_kind_of_fault(evidence):
    assert check(evidence) == {}
    assert {(fault["target"], fault["mode"]) for fault in evidence["faults"] if fault["end"]} == set(KINDS)
    assert all(case.lines and (case.sends or case.sessions) for case in cases_of(evidence) if case.name)


@pytest.mark.parametrize("plant", PLANTS, ids=lambda plant: plant.__name__)
def test_the_checker_finds_a_planted_fault(evidence, plant):
    rule, words = PLANTS[plant]
    plant(Plot(forged := deepcopy(evidence)))
    found = [it for title, violations in check(forged).items() if rule in title for it in violations]
    assert any(words in violation for violation in found), found


@pytest.mark.parametrize("case", ["lead", "on_evolution", "at_evolutions_gate"])
def test_a_repeat_inside_the_window_is_counted_and_allowed(evidence, case):
    plot = Plot(forged := deepcopy(evidence))
    repeat(plot, getattr(plot, case))
    assert "| Repeated sends | 1 (provider answer lost 1) |" in table([forged])
    assert not [title for title in check(forged) if "repeated" in title]


def test_every_rule_has_a_planted_fault():
    assert [title for title in RULES if not any(rule in title for rule, _ in PLANTS.values())] == []


def test_a_seed_gives_one_schedule():
    assert schedule(7, 100, 2) == schedule(7, 100, 2) != schedule(8, 100, 2)


def test_the_checker_imports_nothing_of_the_product():
    code = "import sys, tests.chaos.checker; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "tests" in loaded
    assert not {"domain", "activities", "workflows", "starters"} & set(loaded)
