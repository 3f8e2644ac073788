from collections import Counter

import pytest

from tests.dialogue.scores.score import RIGHT, WRONG, score


@pytest.mark.parametrize("name", ["development", "held_out"])
def test_the_rules_understand_nine_in_ten_and_hardly_ever_act_wrongly(name):
    verdicts = Counter(verdict for _, _, verdict in score(name))
    assert verdicts[RIGHT] >= 0.9 * verdicts.total() > 0
    assert verdicts[WRONG] <= 0.02 * verdicts.total()
