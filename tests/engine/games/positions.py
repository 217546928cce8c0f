"""Positions set out in a line. Stacks and piles are written bottom first."""

from engine.games import GAMES
from engine.games.hungry_monkey.cards import DECK


def cheeky(draws="", stacks=("", ""), bag=None, turns=0):
    """Seat 0 is to draw. Unless it is given, the bag holds every chip that is in no stack."""
    state = GAMES["cheeky-monkey"].replay(len(stacks), draws.split())
    state.stacks = [stack.split() for stack in stacks]
    for animal in state.bag:
        if bag is None:
            state.bag[animal] -= sum(stack.count(animal) for stack in state.stacks)
        else:
            state.bag[animal] = bag.split().count(animal)
    state.turns = turns
    return state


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
