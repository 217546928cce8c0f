"""What an organiser chooses, and which choices are impossible."""

from enum import StrEnum

import msgspec

from arena_game.contract import FEWEST_SEATS, MOST_SEATS

MAX_ENTRANTS = 1024
MAX_ROUND_ROBIN = 128  # entrants in one group, at two seats
MAX_ROUND_ROBIN_AT_BIG_TABLES = 64
MAX_REPEATS = 10
MAX_SWISS_ROUNDS = 40
MAX_GROUPS = 26  # they are lettered
MAX_HOUSE_BOTS = 20


class SetupError(ValueError):
    """An impossible set-up. The message is for the organiser; `field` names what to change."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    SINGLE_ELIMINATION = "single-elimination"
    DOUBLE_ELIMINATION = "double-elimination"
    GAUNTLET = "gauntlet"


class Ranking(StrEnum):
    SCORE = "score"  # mean game score
    POINTS = "points"  # match points
    ADJUSTED = "adjusted"  # mean game score with luck taken out


KNOCKOUTS = (Format.SINGLE_ELIMINATION, Format.DOUBLE_ELIMINATION)


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The shape of a tournament. A field that the format has no use for is ignored.

    For two stages, give a round robin or Swiss some `qualifiers`.
    """

    format: Format
    table_size: int = 2
    rounds: int | None = None  # Swiss; None is just enough to leave one entrant unbeaten
    repeats: int = 1  # round robin, gauntlet: how often each rival is met
    ranking: Ranking = Ranking.SCORE  # round robin, gauntlet; Swiss always ranks by points
    house_bots: int = 0  # gauntlet: how many there are to play
    qualifiers: int = 0  # round robin, Swiss: how many in all go on to a knockout
    groups: int = 1  # round robin with qualifiers
    knockout: Format = Format.SINGLE_ELIMINATION  # what the qualifiers play
    advance: int | None = None  # single elimination: from each table; None is half, rounded down
    third_place: bool = False  # single elimination

    @property
    def league_format(self) -> Format | None:
        """The format of the stage in which nobody is knocked out, if there is one."""
        return None if self.format in KNOCKOUTS else self.format

    @property
    def knockout_format(self) -> Format | None:
        """The format of the knockout stage, if there is one."""
        if self.format in KNOCKOUTS:
            return self.format
        return self.knockout if self.qualifiers and self.format != Format.GAUNTLET else None

    @property
    def group_names(self) -> tuple[str, ...]:
        """The groups' letters. An undivided field is one group, named by the empty string."""
        if self.format == Format.ROUND_ROBIN and self.qualifiers and self.groups > 1:
            return tuple(chr(ord("A") + index) for index in range(self.groups))
        return ("",)

    @property
    def ranks_by_points(self) -> bool:
        return self.format == Format.SWISS or self.ranking == Ranking.POINTS

    @property
    def ranks_by_adjusted(self) -> bool:
        """Whether luck is taken out of the league's results. A knockout's always keep theirs."""
        can_choose = self.format in (Format.ROUND_ROBIN, Format.GAUNTLET)
        return can_choose and self.ranking == Ranking.ADJUSTED

    def swiss_rounds(self, entrants: int) -> int:
        return self.rounds or (entrants - 1).bit_length()

    def check(self, entrants: int | None = None) -> None:
        """Raise SetupError if this cannot be played.

        While entry is still open, leave out `entrants` to check all that does not depend on it.
        """
        seats = "The number of seats at a table"
        _within("table_size", self.table_size, FEWEST_SEATS, MOST_SEATS, seats)
        if self.format in (Format.ROUND_ROBIN, Format.GAUNTLET):
            _within("repeats", self.repeats, 1, MAX_REPEATS, "The number of repeats")
        if self.format == Format.GAUNTLET:
            _within("house_bots", self.house_bots, 1, MAX_HOUSE_BOTS, "The number of house bots")
        if self.format == Format.SWISS and self.rounds is not None:
            _within("rounds", self.rounds, 1, MAX_SWISS_ROUNDS, "The number of Swiss rounds")
        if self.format == Format.ROUND_ROBIN:
            self._check_groups()
        if self.knockout_format:
            self._check_knockout(self.qualifiers if self.league_format else entrants)
        if entrants is not None:
            self._check_field(entrants)

    def _check_groups(self) -> None:
        _within("groups", self.groups, 1, MAX_GROUPS, "The number of groups")
        if self.groups > 1 and not self.qualifiers:
            raise SetupError("qualifiers", "Groups lead to a knockout: say how many qualify.")
        if self.qualifiers % self.groups:
            raise SetupError(
                "qualifiers",
                f"{self.groups} groups cannot send {self.qualifiers} qualifiers in equal shares. "
                f"Choose a multiple of {self.groups}.",
            )

    def _check_knockout(self, starters: int | None) -> None:
        if self.league_format:
            _within("qualifiers", self.qualifiers, 2, MAX_ENTRANTS, "The number of qualifiers")
        if self.knockout_format not in KNOCKOUTS:
            raise SetupError("knockout", "The second stage is a single or double elimination.")
        if self.knockout_format == Format.DOUBLE_ELIMINATION:
            if self.table_size != 2:
                raise SetupError("table_size", "Double elimination needs tables of 2.")
            return
        if self.advance is not None and not 1 <= self.advance <= self.table_size // 2:
            raise SetupError(
                "advance",
                f"At least 1 and at most half of a table can advance: "
                f"{self.table_size // 2} from a table of {self.table_size}.",
            )
        if self.third_place and self.table_size != 2:
            raise SetupError(
                "third_place",
                "A third-place match needs tables of 2. A bigger final ranks all its seats.",
            )
        if self.third_place and starters is not None and starters < 4:
            raise SetupError("third_place", "A third-place match needs a knockout of 4 or more.")

    def _check_field(self, entrants: int) -> None:
        _within("entrants", entrants, 2, MAX_ENTRANTS, "The number of entrants")
        if self.league_format and self.knockout_format and self.qualifiers > entrants:
            raise SetupError(
                "qualifiers", f"{self.qualifiers} cannot qualify from only {entrants} entrants."
            )
        most_rounds = entrants - 1 + entrants % 2
        if self.format == Format.SWISS and self.swiss_rounds(entrants) > most_rounds:
            raise SetupError(
                "rounds",
                f"{entrants} entrants run out of new rivals after round {most_rounds}. "
                "Choose fewer rounds, or a repeated round robin.",
            )
        if self.format != Format.ROUND_ROBIN:
            return
        if entrants < 2 * self.groups:
            raise SetupError(
                "groups",
                f"{self.groups} groups need at least {2 * self.groups} entrants, not {entrants}.",
            )
        largest = MAX_ROUND_ROBIN if self.table_size == 2 else MAX_ROUND_ROBIN_AT_BIG_TABLES
        if entrants > largest * self.groups:
            raise SetupError(
                "format",
                f"A round robin at tables of {self.table_size} takes at most {largest} entrants "
                f"in a group. For {entrants}, choose Swiss or more groups.",
            )


def _within(field: str, value: int, least: int, most: int, what: str) -> None:
    if not least <= value <= most:
        raise SetupError(field, f"{what} must be from {least} to {most:,}, not {value}.")
