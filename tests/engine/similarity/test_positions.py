"""Positions of other games, put to bots in the real sandbox."""

from functools import partial

import pytest

from arena_game import GAMES
from engine.programs import house_program
from engine.referee import Limits
from engine.sandbox import Sandbox
from engine.similarity import positions
from engine.similarity.positions import NO_ANSWER, UNSTEADY, choices_of, make_positions
from tests.support.cast import program
from tests.support.examples import EXAMPLES

LAST = "from arena_kit import run\nrun(lambda view, legal: legal[-1])\n"


def asking(game, seats, monkeypatch):
    monkeypatch.setattr(positions, "POSITIONS", 60)
    monkeypatch.setattr(positions, "SECONDS", 3600)  # so that a busy machine gives the same
    terms = {"seed": bytes(32), "launcher": Sandbox()}
    made = make_positions(game, seats, [house_program(game.slug, "random")], **terms)
    return made, partial(choices_of, positions=made, limits=Limits.of(game), **terms)


@pytest.mark.parametrize("slug", ["hungry-monkey", "sealed-bids"])
def test_each_answer_belongs_to_its_position(slug, add_game, monkeypatch):
    game = GAMES[slug] if slug in GAMES else add_game(slug, copy_of=EXAMPLES[slug])
    made, ask = asking(game, min(3, max(game.table_sizes)), monkeypatch)
    answers = zip(ask(program(LAST)), made.options, strict=True)
    assert {options - choice for choice, options in answers if options} == {1}


def test_a_bot_that_draws_lots_is_unsteady_and_one_that_crashes_gives_no_answers(monkeypatch):
    _, ask = asking(GAMES["cheeky-monkey"], 2, monkeypatch)
    assert ask(program()).count(UNSTEADY) > 40
    assert set(ask(program("raise SystemExit(1)"))) == {NO_ANSWER}
