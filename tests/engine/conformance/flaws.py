"""Good games with one flaw planted in each."""

from typing import NamedTuple

from arena_game.folders import files_of
from arena_game.installed import BUILT_IN
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING, write_folder

# The counting game on the full contract, from a seeded start.
COUNT = COUNTING | {
    "rules.py": COUNTING["rules.py"]
    .replace("GOAL = 5", "GOAL = 40")
    .replace("__init__(self, players)", "__init__(self, players, chance)")
    .replace("False, [], []", "False, [], list(chance)")
    .replace("map(int, self.actions)", "map(int, self.chance + self.actions)")
    .replace("Count(players)", "Count(players, [str(seed[-1] % 30)])")
    .replace('self.deal(players, b"")', "Count(players, chance)")
}


class Flaw(NamedTuple):
    game: str
    old: str
    new: str
    words: str  # that the report has
    line: str = ""  # of code, that the report quotes
    file: str = "rules.py"


def planted(home, game, old="", new="", file="rules.py"):
    """A copy of a game's folder, in which a file has the new text in place of the old."""
    if game == "count":
        files = COUNT.copy()
    else:
        source = EXAMPLES.get(game, BUILT_IN / game)
        found = files_of(source, "*.toml", "*.py", "rules/*.py", "house/greedy.py")
        files = {name: content.decode() for name, content in found.items()}
    assert old in files.setdefault(file, "")
    files[file] = files[file].replace(old, new, 1)
    return write_folder(home / game, files)


C4, POKER, BIDS = "connect-four", "small-poker", "sealed-bids"
STATE = "rules/state.py"
BOARD = "self.board = [EMPTY * COLUMNS] * ROWS"
RANKS = "[1 if seat == self.seat else 2 for seat in range(self.players)]"

FLAWS = {
    "no end": Flaw("count", ">= GOAL", "< 0", "does not end", "self.seat ="),
    "ended only by the cap": Flaw(
        POKER, "self.over = self.turns_left == 0", "self.still_in = [0, 1]", "does not end"
    ),
    "no legal action": Flaw(
        "count", "[] if self.over", "[] if self.actions[3:]", "no legal action", "return [] if"
    ),
    "an exception": Flaw(C4, "int(action)", "int(action) + 1", "IndexError", "self.board[row]"),
    "an exit": Flaw("count", "self.actions.append(action)", "exit(3)", "SystemExit", "exit(3)"),
    "unseeded random": Flaw(
        POKER,
        "self.cards.append(card)",
        "self.cards.append(random.choice(DECK))",
        "not repeatable",
        "random.choice(DECK)",
    ),
    "an unseeded generator": Flaw(
        "count",
        "str(seed[-1] % 30)",
        "str(-__import__('random').Random().randrange(10**9) % 30)",
        "chance of its own",
        "Random()",
    ),
    "a board in the class": Flaw(
        C4,
        f"def start(self):\n        {BOARD}",
        f"{BOARD[5:]}\n\n    def start(self):\n        pass",
        "Games share something",
        BOARD[5:],
    ),
    "a list in the module": Flaw(
        BIDS, "self.prizes = list(VALUES)", "self.prizes = VALUES", "Games share", "VALUES = ["
    ),
    "a shallow copy": Flaw(
        "count", "deepcopy(self)", "__import__('copy').copy(self)", "not independent", ".copy(self)"
    ),
    "a record without its chance": Flaw(
        "count", "Count(players, chance)", "Count(players, ['0'])", "does not replay"
    ),
    "a view that is not JSON": Flaw(
        POKER, ": self.still_in,", ": {*self.still_in},", "not JSON", "return {"
    ),
    "a key that is not text": Flaw(
        "count", 'return {"count"', 'return {"by": {0: 1}, "count"', 'the key 0 in ["by"]', '"by"'
    ),
    "a view that later moves change": Flaw(
        "count", 'return {"count"', 'return {"all": self.actions, "count"', "Later moves", '"all"'
    ),
    "a missing event": Flaw("count", "told[since:]", "told[since:-1]", "one for each", "told["),
    "an action that is a number": Flaw(
        C4, "[str(column) for", "[column for", "not a string", "[column for"
    ),
    "an action twice": Flaw("count", '["1", "2"]', '["1", "2", "1"]', "twice", '"2", "1"'),
    "an illegal action accepted": Flaw(
        "count", "if action not in", "if action.strip() not in", "`apply` accepts it"
    ),
    "any table": Flaw("count", "self.check_table_size(players)", "pass", "deals for -1"),
    "ranks from 0": Flaw("count", RANKS, "[0, 1]", "The ranks are [0, 1]", "return [0, 1]"),
    "too many points": Flaw(
        POKER, "+= sum(self.paid)", "+= 20", "points = [-3, 9]", "return scores"
    ),
    "no points": Flaw("count", "", "points = [0, 1]", "The scores are None", file="game.toml"),
    "one deal": Flaw(
        C4, "has_secrets = False", "has_secrets, opening_turns = False, 0", "no variety"
    ),
    "one result": Flaw("count", RANKS, "[1, 2]", "result is always the same"),
    "partners": Flaw(
        BIDS,
        "return self.won",
        "return [sum(self.won[seat % 2 :: 2]) for seat in range(self.players)]",
        "Seats 0 and 2 share their result",
    ),
    "a forgetful sampler": Flaw(
        POKER, 'self.cards[self.seat] = view["card"]', "pass", "sample disagrees", "return {"
    ),
    "a sampler with chance of its own": Flaw(
        POKER, "random.sample", "random.Random().sample", "gives another sample"
    ),
    "cards in the view": Flaw(
        POKER, '"paid": self.paid,', '"paid": self.paid, "all": self.cards,', "leaks", "return {"
    ),
    "bids in the view": Flaw(BIDS, '{"prize":', '{"bids": self.bids, "prize":', "leaks", '"bids"'),
    "cards in the events": Flaw(
        POKER,
        "card if seat == len(self.cards) else HIDDEN",
        "card",
        "events leak",
        "outcome_seen_by",
    ),
    "cards in the legal actions": Flaw(
        POKER,
        '["check", "bet"]',
        '["check", "bet"][: 1 + (self.cards[self.seat - 1] > "7")]',
        "legal actions leak",
        "def legal_actions",
    ),
    "a drawing that fails": Flaw(
        C4, "COLOURS.get(disc)", "COLOURS[disc]", "KeyError", "COLOURS[disc]", "scene.py"
    ),
    "a script that is not JavaScript": Flaw(
        "count", "", "export function draw( {", "not JavaScript", file="viewer/drawing.js"
    ),
    "an anchor that is not there": Flaw("count", "", 'anchor = "best"', "'best'", file="game.toml"),
}
