"""The checks that run in this process, on good games and on planted flaws."""

import pytest

from arena_game import GameError
from arena_game.folders import using_folder
from engine.conformance import check_game
from tests.engine.games.playing import play, seed
from tests.support.games import write_folder

from .flaws import BIDS, C4, FLAWS, POKER, planted


def report_on(folder):
    with using_folder(folder) as game:
        return check_game(game, effort=0.2)


@pytest.mark.parametrize("game", ["count", C4, POKER, BIDS])
def test_a_game_passes_before_a_flaw_is_planted(tmp_path, game):
    report = report_on(planted(tmp_path, game))
    assert report.problems == report.warnings == [], report.text()


@pytest.mark.parametrize("flaw", FLAWS.values(), ids=FLAWS)
def test_a_flaw_is_told_in_words_with_its_line(tmp_path, flaw):
    report = report_on(planted(tmp_path, flaw.game, flaw.old, flaw.new, flaw.file))
    found = [each for each in report.problems if flaw.words in each.text + each.code]
    assert any(flaw.line in each.code for each in found), report.text()


def test_the_seed_and_moves_of_a_problem_lead_to_it(tmp_path):
    crash = "assert len(self.hands[0]) > 2 or bid != '3'\n        self.bids.append(bid)"
    folder = planted(tmp_path, BIDS, "self.bids.append(bid)", crash)
    [problem] = report_on(folder).problems
    with using_folder(folder) as game:
        state = play(game.deal(problem.seats, seed(problem.seed)), *problem.moves[:-1])
        with pytest.raises(GameError, match="AssertionError"):
            state.apply(problem.moves[-1])


def test_a_view_that_shows_a_rivals_card_is_found_with_no_sampler(tmp_path):
    folder = planted(tmp_path, POKER, '"paid": self.paid,', '"all": self.cards,')
    rules = folder / "rules.py"
    rules.write_text(rules.read_text().partition("    def guess")[0])
    [problem] = report_on(folder).problems
    assert "The view leaks hidden state" in problem.text


def test_a_game_that_only_its_own_cap_ends_passes_if_results_differ(tmp_path):
    report = report_on(planted(tmp_path, BIDS, "seats = [2, 3]", "move_cap = 6", "game.toml"))
    assert report.problems == [], report.text()
    report = report_on(planted(tmp_path, C4, "seats = 2", "move_cap = 1", "game.toml"))
    assert "does not end" in report.text()


def test_few_different_deals_are_a_warning(tmp_path):
    report = report_on(planted(tmp_path, "count", "% 30", "% 4"))
    assert not report.problems
    assert "only 4 different games" in report.warnings[0].text


SECRET_DICE = """
import random

from arena_game import HIDDEN, Rules


class SecretDice(Rules):
    def start(self):
        self.dice, self.points, self.turns = [], [0, 0], 0

    def chance_outcomes(self):
        return list("123456") if len(self.dice) < 2 else []

    def apply_chance(self, die):
        self.dice.append(int(die))

    def outcome_seen_by(self, seat, die):
        return die if seat == len(self.dice) else HIDDEN

    def legal_actions(self):
        return ["0", "1"]

    def apply(self, action):
        self.points[self.seat] += int(action)
        self.turns += 1
        self.over = self.turns == 8
        if self.seat == 1 and not self.over:
            self.announce(dice=self.dice)
            self.dice = []
        self.end_turn()

    def scores(self):
        return self.points

    def view(self, seat):
        return {"die": self.dice[seat], "points": self.points, "turns": self.turns}

    def guess(self, view, events):
        self.dice = [random.randint(1, 6), random.randint(1, 6)]
        self.dice[self.seat] = view["die"]
        self.points, self.turns = view["points"], view["turns"]
"""

PLAYED_CARDS = """
import random

from arena_game import HIDDEN, Rules

DECK = [str(card) for card in range(40)]


class PlayedCards(Rules):
    def start(self):
        self.hands, self.points = [[], []], [0, 0]
        self.dealt = 0

    def chance_outcomes(self):
        held = self.hands[0] + self.hands[1]
        return [card for card in DECK if card not in held] if self.dealt < 6 else []

    def apply_chance(self, card):
        self.hands[self.dealt % 2].append(card)
        self.dealt += 1

    def outcome_seen_by(self, seat, card):
        return card if seat == self.dealt % 2 else HIDDEN

    def action_seen_by(self, seat, card):
        return card

    def legal_actions(self):
        return self.hands[self.seat]

    def apply(self, card):
        self.hands[self.seat].remove(card)
        self.points[self.seat] += int(card) // 20 * len(self.hands[self.seat])
        self.over = not self.hands[1]
        self.end_turn()

    def scores(self):
        return self.points

    def view(self, seat):
        return {"hand": self.hands[seat], "points": self.points, "held": len(self.hands[1 - seat])}

    def guess(self, view, events):
        seen = view["hand"] + [event["action"] for event in events]
        unseen = [card for card in DECK if card not in seen]
        self.hands[self.seat] = view["hand"]
        self.hands[1 - self.seat] = random.sample(unseen, view["held"])
        self.points, self.dealt = view["points"], 6
"""


@pytest.mark.parametrize("rules", [SECRET_DICE, PLAYED_CARDS], ids=["dice", "cards"])
def test_a_secret_that_is_shown_later_is_no_leak(tmp_path, rules):
    report = report_on(write_folder(tmp_path / "shown", {"game.toml": "", "rules.py": rules}))
    assert report.problems == [], report.text()
