"""Positions set out in a line. Stacks are written bottom first."""

from arena_game import GAMES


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
