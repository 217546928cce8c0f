"""The checks that need other processes."""

import pytest

from engine.conformance import check_folder
from engine.sandbox import Sandbox

from .flaws import C4, planted


def test_a_rule_that_loops_is_stopped_and_its_line_is_told(tmp_path):
    loop = "while self.actions[2:] and __import__('time').process_time() < 30: pass"
    append = "self.actions.append(action)"
    [problem] = check_folder(
        planted(tmp_path, "count", append, f"{loop}\n        {append}")
    ).problems
    assert "does not end" in problem.text
    assert loop in problem.code
    assert (problem.seats, problem.seed, len(problem.moves)) == (2, 0, 4)


def test_the_order_of_a_set_is_found_in_another_process(tmp_path):
    folder = planted(tmp_path, "count", '["1", "2"]', 'list({"1", "2", "3"})')
    report = check_folder(folder)
    [problem] = report.problems
    assert "not repeatable" in problem.text
    assert '{"1", "2", "3"}' in problem.code
    assert "repeatable" not in report.passed


@pytest.mark.parametrize(
    ("new", "words"),
    [("import os; os.abort()", "crashed Python"), ("GOAL = = 40", "SyntaxError")],
)
def test_rules_that_cannot_be_loaded_are_a_problem(tmp_path, new, words):
    [problem] = check_folder(planted(tmp_path, "count", "GOAL = 40", new)).problems
    assert words in problem.text
    assert "rules.py" in problem.text + problem.code


def test_a_house_bot_that_fails_is_told_with_its_log(tmp_path):
    bot = "import arena_kit\narena_kit.run(lambda view, legal: view['bord'])"
    report = check_folder(planted(tmp_path, C4, "", bot, "house/careless.py"), Sandbox())
    [problem] = report.problems
    assert problem.check == "house:careless"
    assert "KeyError: 'bord'" in problem.code
    assert {"house:random", "house:search"} <= set(report.passed)
