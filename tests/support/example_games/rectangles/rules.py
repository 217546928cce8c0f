"""Thousands of legal actions, each "ROW COLUMN HEIGHT WIDTH"."""

from itertools import product

from arena_game import Rules

SIDE, MOST_SQUARES = 12, 12

# The squares of each rectangle, as the bits of a number.
RECTANGLES = {
    f"{row} {column} {height} {width}": sum(
        (2**width - 1) << (SIDE * (row + down) + column) for down in range(height)
    )
    for height, width in product(range(1, SIDE + 1), repeat=2)
    if height * width <= MOST_SQUARES
    for row, column in product(range(SIDE - height + 1), range(SIDE - width + 1))
}


class Rectangles(Rules):
    has_secrets = False
    opening_turns = 1

    def start(self):
        self.covered = 0

    def legal_actions(self):
        return [action for action, squares in RECTANGLES.items() if not squares & self.covered]

    def apply(self, action):
        self.covered |= RECTANGLES[action]
        self.end_turn()
        if self.covered.bit_count() == SIDE * SIDE:
            self.winner = self.seat

    def view(self, seat):
        marks = "".join(".#"[self.covered >> square & 1] for square in range(SIDE * SIDE))
        return {"board": [marks[SIDE * row : SIDE * (row + 1)] for row in range(SIDE)]}
