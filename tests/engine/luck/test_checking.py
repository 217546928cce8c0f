"""What `arena check-game` says of an evaluator."""

import pytest

from engine.conformance.suite import Suite
from tests.engine.luck.dice import FEATURES, add_dice

FLAWED = f"""{FEATURES}
import numpy as np
from engine.luck import rules_features

class Flawed(rules_features.RulesFeatures):
    def __init__(self, game):
        super().__init__(game, features)

    def chance_events(self, record):
        events = super().chance_events(record)
        return events._replace(FLAW)
"""


def report_on(game):
    suite = Suite(game, effort=100)  # so that no limit on time decides how many games it plays
    suite.check_evaluator()
    return suite.report


def test_a_good_evaluator_passes(add_game):
    report = report_on(add_dice(add_game, seats=[3]))
    assert (report.passed, report.problems, report.warnings) == (["evaluator"], [], [])


def test_a_game_with_no_evaluator_is_not_checked_for_one(add_game):
    game = add_dice(add_game, fitted=False)
    (game.folder / "evaluator.py").unlink()
    assert report_on(game).games == 0


@pytest.mark.parametrize(("fitted", "told"), [(False, "fit-evaluator"), (True, "for 5 seats")])
def test_missing_weights_are_only_a_warning(add_game, fitted, told):
    report = report_on(add_dice(add_game, fitted=fitted, seats=[5]))
    assert not report.problems
    assert told in report.warnings[0].text


@pytest.mark.parametrize(
    ("features", "told"),
    [
        ("def features(*_): return [1, 2]", "gives 2 features, but its weights were fitted to 4"),
        ("def features(position, *_): return [position.bank]", "no attribute 'bank'"),
        ("def feature(*_): return [1]", "must hold a function features("),
        ("import random\ndef features(*_, r=random.Random(0)): return [r.random()] * 4", "so far"),
        (FLAWED.replace("FLAW)", "odds=events.odds / 2)"), "do not add up to 1"),
        (FLAWED.replace("FLAW)", "came=events.came + 1)"), "not one of its outcomes"),
        (FLAWED.replace("FLAW)", "at=events.at[::-1])"), "must rise"),
        (FLAWED.replace("FLAW)", "at=events.at // 3)"), "only on what has happened so far"),
        (
            FLAWED.replace("FLAW)", "odds=np.resize([0.5] + [0.1] * 5, len(events.odds)))"),
            "did not come as their odds say",
        ),
    ],
)
def test_a_flaw_is_told_in_words(add_game, features, told):
    [problem] = report_on(add_dice(add_game, features=features, seats=[2])).problems
    assert told in problem.text + problem.code
