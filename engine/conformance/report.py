"""What the checks found, as data and in words."""

import json
from textwrap import indent

import msgspec

SHOWN_MOVES = 60


class Finding(msgspec.Struct, frozen=True):
    check: str
    text: str
    seats: int | None = None
    seed: int | None = None  # the game is `game.deal(seats, seed.to_bytes(32))`
    moves: list[str] = []
    code: str = ""  # lines of the game's own code, or a traceback

    def in_words(self, label: str) -> str:
        lines = [self.text, self.code]
        if self.seats is not None:
            lines.append(f"To see it: {self.seats} seats, seed {self.seed}, {self._moves()}")
        return f"{label} ({self.check}):\n" + indent("\n".join(filter(None, lines)), "  ")

    def _moves(self) -> str:
        if not self.moves:
            return "before the first move."
        shown = json.dumps(self.moves[:SHOWN_MOVES], ensure_ascii=False, default=repr)
        more = len(self.moves) - SHOWN_MOVES
        return f"moves {shown}" + (f" and {more:,} more, which --json lists." if more > 0 else "")


class Report(msgspec.Struct):
    game: str
    problems: list[Finding] = []
    warnings: list[Finding] = []  # these do not fail the game
    passed: list[str] = []  # the names of checks
    games: int = 0  # how many were dealt

    def text(self) -> str:
        told = [each.in_words("Problem") for each in self.problems]
        told += [each.in_words("Warning") for each in self.warnings]
        if count := len(self.problems):
            problems = "this problem" if count == 1 else f"these {count} problems"
            verdict = f"{self.game} fails. Mend {problems}, and check it again."
        else:
            verdict = f"{self.game} passes, in {self.games:,} games: {', '.join(self.passed)}."
        return "\n\n".join([*told, verdict])
