"""What each entrant has achieved: points and game scores, all exact."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .results import Sample
from .setup import Format
from .tables import Kind, Stage, Tournament, TournamentTable

# Points and tie-breaks are counted in whole parts of a point. This many can be halved for a draw
# and shared among 1 to 5 rivals twice over, as Sonneborn-Berger does.
POINT = (2 * 60) ** 2
LOSS, DRAW, WIN = 0, POINT // 2, POINT


class Unplayed(NamedTuple):
    """A league round that gave its points without play."""

    points: int
    rival: int | None  # who was to be met, if that was a single entrant who still counts


@dataclass
class Record:
    points: int = 0  # from league tables alone
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0
    walkovers: int = 0
    forfeits: int = 0
    samples: list[Sample] = field(default_factory=list)
    # For each league match, a WIN, DRAW or LOSS against each entrant in it.
    outcomes: list[dict[int, int]] = field(default_factory=list)
    unplayed: list[Unplayed] = field(default_factory=list)

    def plus(self, other: "Record") -> "Record":
        return Record(**{name: value + getattr(other, name) for name, value in vars(self).items()})


def counted_samples(table: TournamentTable, void: Collection[int]) -> dict[int, Sample]:
    """Game scores by contender, without the void seeds. Empty if that leaves no match."""
    counted = [index for index, seed in enumerate(table.entrants) if seed not in void]
    counted += range(len(table.entrants), len(table.entrants) + len(table.house))
    if table.result is None or len(counted) < 2:
        return {}
    return {index: table.result.counted.sample(index, counted) for index in counted}


def finishing_order(table: TournamentTable, void: Collection[int]) -> list[int]:
    """The seeds at a finished table, best first. A tie goes to the better seed."""
    scores = {table.entrants[i]: s.halves for i, s in counted_samples(table, void).items()}
    present = (seed for seed in table.entrants if seed not in void)
    return sorted(present, key=lambda seed: (-scores.get(seed, 0), seed))


def tally(
    tournament: Tournament, tables: Iterable[TournamentTable], void: Collection[int]
) -> dict[int, Record]:
    """Every seed's record over these tables, as if the void seeds had been absent."""
    records = {seed: Record() for seed in tournament.seeds}
    for table in tables:
        if not table.done:
            continue
        samples = counted_samples(table, void)
        for index, seed in enumerate(table.entrants):
            if index in samples:
                _add_match(records[seed], table, index, samples)
            elif seed not in void:
                _add_free_round(records[seed], table, tournament, void)
        for seed in table.absent:
            if seed not in void and table.stage == Stage.LEAGUE:
                _add_forfeit(records[seed], table, seed, void)
    return records


def _add_match(
    record: Record, table: TournamentTable, index: int, samples: Mapping[int, Sample]
) -> None:
    record.samples.append(samples[index])
    own = samples[index].halves
    outcomes = {
        rival: WIN if own > sample.halves else DRAW if own == sample.halves else LOSS
        for rival, sample in samples.items()
        if rival != index
    }
    if table.stage == Stage.KNOCKOUT:
        order = sorted(samples, key=lambda one: (-samples[one].halves, table.entrants[one]))
        worst = WIN if index in order[: table.advance] else LOSS
    else:
        worst = min(outcomes.values())
        record.points += sum(outcomes.values()) // len(outcomes)
        if not table.house:
            record.outcomes.append({table.entrants[i]: got for i, got in outcomes.items()})
    record.won += worst == WIN
    record.drawn += worst == DRAW
    record.lost += worst == LOSS


def _add_free_round(
    record: Record, table: TournamentTable, tournament: Tournament, void: Collection[int]
) -> None:
    bye = table.kind == Kind.BYE
    record.byes += bye
    record.walkovers += not bye
    # In a round robin everyone sits out equally often, so a bye needs no reward.
    if table.stage == Stage.LEAGUE and (not bye or tournament.setup.format == Format.SWISS):
        record.points += WIN
        record.unplayed.append(Unplayed(WIN, _only(table.absent, void)))


def _add_forfeit(record: Record, table: TournamentTable, seed: int, void: Collection[int]) -> None:
    rivals = [other for other in table.entrants + table.absent if other != seed]
    if rivals or table.house:
        record.forfeits += 1
        record.unplayed.append(Unplayed(LOSS, _only(rivals, void)))


def _only(seeds: Iterable[int], void: Collection[int]) -> int | None:
    counted = [seed for seed in seeds if seed not in void]
    return counted[0] if len(counted) == 1 else None
