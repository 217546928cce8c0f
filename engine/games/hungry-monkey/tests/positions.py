"""Positions set out in a line. Piles are written bottom first."""

from arena_game import GAMES
from arena_games.hungry_monkey.rules.cards import DECK


def hungry(hand, pile="", draw="", row="4 5 6 9", rivals=(("9 10 10", "4 5 6 9"),), turns=0):
    """Seat 0 is to move. Each rival is a hand and a row, in which a dash is an empty slot."""
    seats = [(hand, row), *rivals]
    state = GAMES["hungry-monkey"].replay(len(seats), DECK)
    state.hands = [cards.split() for cards, _ in seats]
    state.rows = [[None if card == "-" else card for card in cards.split()] for _, cards in seats]
    state.known_rows = [[[card and "?" for card in cards] for cards in state.rows] for _ in seats]
    state.pile = pile.split()
    state.draw_pile = draw.split()
    state.turns = turns
    return state
