"""What the arena adds to a subclass of Rules: endings, copies, secrets, and errors in words."""

import pickle
from collections import defaultdict

import pytest

from arena_game import HIDDEN, GameError, GameFolderError, IllegalActionError, Rules, RulesError
from tests.arena_game.small_games import game_of, played_out
from tests.engine.games.playing import play, seed


class Adding(Rules):
    has_secrets = False
    opening_turns = 0

    def start(self):
        self.sums = [0] * self.players

    def legal_actions(self):
        return ["1", "2", "win", "stop"]

    def apply(self, action):
        if action == "win":
            self.winner = self.seat
        elif action == "stop":
            self.over = True
        else:
            self.sums[self.seat] += int(action)
        self.end_turn()


class Scored(Adding):
    def scores(self):
        return self.sums


class Forgetful(Rules):
    """Its author says nothing of who may see its cards or actions."""

    def start(self):
        self.cards = []

    def chance_outcomes(self):
        return ["ace", "king"] if len(self.cards) < 2 else []

    def apply_chance(self, outcome):
        self.cards.append(outcome)

    def legal_actions(self):
        return ["swap left", "swap right"]

    def apply(self, action):
        self.cards.pop()
        self.end_turn()

    def view(self, seat):
        return {"count": len(self.cards)}


def changed(rules, **parts):
    return type(rules.__name__, (rules,), parts)


def started(rules, players=2, **settings):
    return game_of(rules, **settings).deal(players, seed(0))


@pytest.mark.parametrize(
    ("rules", "last", "ranks"),
    [
        (Adding, "win", [2, 2, 1]),
        (Adding, "stop", [1, 1, 1]),
        (Scored, "win", [3, 2, 1]),
        (Scored, "stop", [2, 1, 3]),
    ],
)
def test_a_winner_is_first_and_scores_rank_the_rest(rules, last, ranks):
    state = play(started(rules, 3), "1", "2", last)
    assert (state.over, state.capped, state.legal_actions()) == (True, False, ())
    assert state.ranks() == ranks


@pytest.mark.parametrize(("rules", "ranks"), [(Adding, [1, 1]), (Scored, [2, 1])])
def test_the_move_cap_ends_a_game_by_its_scores_or_in_a_tie(rules, ranks):
    state = play(started(rules, move_cap=2), "1", "2")
    assert (state.over, state.capped, state.ranks()) == (True, True, ranks)


def test_a_win_with_the_last_allowed_action_stands():
    state = play(started(Adding, move_cap=2), "1", "win")
    assert (state.capped, state.ranks()) == (False, [2, 1])


def test_an_illegal_action_changes_nothing():
    state = started(Adding)
    with pytest.raises(IllegalActionError):
        state.apply("3")
    assert (state.actions, state.events(0), state.view(0)["sums"]) == ([], [], [0, 0])


def test_with_no_secrets_a_view_is_the_public_attributes_as_they_were():
    state = play(started(Adding), "2")
    state.position._cache = {1, 2}
    view = state.view(0)
    state.apply("1")
    assert view == {"seat": 0, "players": 2, "opening": [], "sums": [2, 0]}
    assert state.events(0, 1) == [{"seat": 1, "action": "1"}]


@pytest.mark.parametrize("empty", [list, lambda: [0]], ids=["pickled", "with a lambda"])
def test_a_copy_goes_its_own_way_and_keeps_its_inner_references(empty):
    state = play(started(Adding), "1")
    state.position._piles = defaultdict(empty, sums=state.position.sums)
    state.position._phase = state.position.end_turn
    twin = play(state.copy(), "2")
    assert (state.position.sums, state.actions, len(state.events(0))) == ([1, 0], ["1"], 1)
    assert twin.position._piles["sums"] == [1, 2]
    assert twin.position._phase.__self__ is twin.position


def test_a_set_of_actions_has_the_same_order_in_every_process():
    state = started(changed(Adding, legal_actions=lambda self: set("hgfedcba")))
    assert state.legal_actions() == tuple("abcdefgh")


def test_what_an_author_does_not_show_stays_hidden():
    state = play(started(Forgetful), "swap left")
    assert len(state.chance) == 3
    assert state.events(0) == [{"seat": 0, "action": "swap left"}]
    assert state.events(1) == [{"seat": 0, "action": HIDDEN}]
    assert state.view(1) == {"seat": 1, "players": 2, "opening": [], "count": 2}


def test_a_seat_sees_what_the_author_shows_it_and_a_missing_answer_hides():
    rules = changed(
        Forgetful,
        action_seen_by=lambda self, seat, action: action.split()[0],
        outcome_seen_by=lambda self, seat, outcome: outcome if seat == 1 else None,
    )
    state = play(game_of(rules).replay(2, ["ace", "ace", "king"]), "swap left")
    assert state.events(0) == [{"seat": 0, "action": "swap left"}]
    assert state.events(1) == [{"seat": 0, "action": "swap", "chance": ["king"]}]
    assert [state.view(seat)["opening"] for seat in (0, 1)] == [[], ["ace", "ace"]]


def test_an_announcement_does_not_take_in_the_secrets_that_follow_it():
    def apply(self, action):
        self.cards.clear()
        self.announce(cards=self.cards)

    state = play(started(changed(Forgetful, apply=apply)), "swap left")
    assert state.events(1) == [{"seat": 0, "action": HIDDEN, "cards": []}]


def test_a_game_with_secrets_and_no_guess_cannot_be_sampled():
    game, state = game_of(Forgetful), started(Forgetful)
    assert not game.can_sample
    with pytest.raises(RulesError, match="cannot be sampled"):
        game.sampler(state.view(0), [])


def fail(self, *arguments):
    raise IllegalActionError("the author's own")


@pytest.mark.parametrize(
    "method",
    [
        *("start", "legal_actions", "apply", "scores", "view", "guess"),
        *("chance_outcomes", "apply_chance", "chance_label", "action_seen_by", "outcome_seen_by"),
    ],
)
def test_any_exception_in_the_rules_is_a_game_error_with_its_traceback(method):
    with pytest.raises(GameError) as caught:
        use_everything(changed(Forgetful, **{method: fail}))
    first, *traceback = str(pickle.loads(pickle.dumps(caught.value))).splitlines()
    assert first == "The game's own code failed with IllegalActionError: the author's own"
    assert any(line.endswith("in fail") for line in traceback)
    assert not isinstance(caught.value, RulesError)


def use_everything(rules, **settings):
    game = game_of(rules, move_cap=2, **settings)
    state = game.deal(2, seed(0))
    view = state.view(0)
    played_out(state.copy()).ranks()
    game.sampler(view, [])()


def giving(answer):
    return lambda self, *arguments: answer


def setting(**attributes):
    return lambda self, *arguments: vars(self).update(attributes)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"legal_actions": giving([1, 2])}, "gave 1, which is not a string"),
        ({"legal_actions": giving("pass")}, "must give a list of strings"),
        ({"legal_actions": giving(None)}, "Seat 0 has no legal action"),
        ({"start": setting(scores=[0, 0])}, "sets self.scores, but Rules uses that name"),
        ({"start": setting(players=["a", "b"])}, "sets self.players"),
        ({"apply": setting(seat=2)}, "`seat` is 2, but the seats are the numbers 0 to 1"),
        ({"apply": setting(winner="X")}, "`winner` is 'X'"),
        ({"apply": setting(winner=[0, 1])}, "no games for partners"),
        ({"apply": lambda self, action: self.announce(seat=1)}, "cannot be announced"),
        ({"apply_chance": setting()}, "10,000 times in a row"),
        ({"chance_outcomes": giving(range(6))}, "gave 0, which is not a string"),
        ({"chance_outcomes": giving({"a": -1, "b": 2})}, "No weight may be below 0"),
        ({"chance_outcomes": giving({"a": 0})}, "at least one must be above"),
        ({"scores": giving([1])}, "one number for each seat"),
        ({"scores": giving({0: 1, 1: 1})}, "one number for each seat"),
        ({"scores": giving([1, float("nan")])}, "one number for each seat"),
        ({"view": giving({"cards": {"ace"}})}, "`view` is not JSON"),
        ({"view": giving({"opening": 1})}, "Use other names"),
        ({"action_seen_by": giving(True)}, "must be a string or HIDDEN"),
        ({"start": setting(cards=[], pile=(each for each in ""))}, "cannot be copied"),
    ],
)
def test_a_mistake_in_the_rules_is_told_in_words(parts, words):
    with pytest.raises(GameError, match=words) as caught:
        use_everything(changed(Forgetful, **parts))
    assert caught.value.__cause__ is not caught.value


def test_scores_must_lie_within_the_points():
    state = play(started(Scored, points=(0, 1.5)), "2", "stop")
    with pytest.raises(GameError, match=r"gave \[2, 0\], but game.toml has points = \[0, 1.5\]"):
        state.scores()


LEAST = """
from arena_game import Rules

class Least(Rules):
    def start(self): ...
    def legal_actions(self): ...
    def apply(self, action): ...
"""
OPEN = f"{LEAST}    has_secrets = False\n"


@pytest.mark.parametrize(
    ("manifest", "rules", "words"),
    [
        ("", LEAST, "does not say what a seat may see"),
        ("", LEAST.replace("def start", "def begin"), "lacks these methods: start"),
        ("", f"{OPEN}    def __init__(self): ...", "in `start` instead"),
        ("", f"{OPEN}    def action_seen_by(self): ...", "not used with `has_secrets = False`"),
        ("", f"{OPEN}    def chance_outcomes(self): ...", "needs both"),
        ("", f"{OPEN}    opening_turns = -1", "0 or more"),
        ("points = [0, 1]", OPEN, "needs `scores`"),
        ("seats = 1", OPEN, "no games for one seat"),
        ("teams = [[0, 2], [1, 3]]", OPEN, "no games for partners"),
    ],
)
def test_a_folder_that_cannot_work_is_refused_in_words(add_game, manifest, rules, words):
    with pytest.raises(GameFolderError, match=words):
        add_game("least", {"game.toml": manifest, "rules.py": rules})
