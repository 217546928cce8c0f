"""One table of a tournament, as its pages, API and exports tell of it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from engine import formats


@dataclass(frozen=True)
class Fixture:
    """A stored table, with names in place of seeds."""

    table: formats.TournamentTable
    names: list[str]  # of its entrants, and then of the house bot in each other seat
    match_id: int | None
    is_live: bool
    void_seeds: Collection[int]

    @cached_property
    def counted(self) -> dict[int, float]:
        """The scores that count, by index into `names`."""
        return self._scores_at(self.table)

    @cached_property
    def as_played(self) -> dict[int, float]:
        """The same scores with their luck left in."""
        return self._scores_at(self.table.as_played()) if self.is_adjusted else self.counted

    @property
    def is_adjusted(self) -> bool:
        return bool(self.table.result and self.table.result.adjusted)

    def _scores_at(self, table: formats.TournamentTable) -> dict[int, float]:
        if all(seed in self.void_seeds for seed in table.entrants):
            return {}
        samples = formats.counted_samples(table, self.void_seeds)
        return {index: float(sample.mean) for index, sample in samples.items()}

    @property
    def is_void(self) -> bool:
        """Whether it was played, and counts for nothing."""
        return self.table.result is not None and not self.counted

    @property
    def not_counted(self) -> list[str]:
        """The names of those who played here, and whose results no longer count."""
        played = self.table.entrants if self.table.result else ()
        return [self.names[index] for index, seed in enumerate(played) if seed in self.void_seeds]

    @property
    def bots(self) -> list[str]:
        """The names that go with `scores`, or all names if there are no scores."""
        return [self.names[index] for index in self.counted] or self.names

    @property
    def scores(self) -> list[float] | None:
        return list(self.as_played.values()) or None

    @property
    def adjusted(self) -> list[float] | None:
        return list(self.counted.values()) if self.is_adjusted and self.counted else None

    @property
    def seats(self) -> list[tuple[str, float | None, float | None]]:
        """All names with the score that counts and the one as played, best first.

        Those who do not count come last.
        """
        seats = [
            (name, self.counted.get(index), self.as_played.get(index))
            for index, name in enumerate(self.names)
        ]
        return sorted(seats, key=lambda seat: (seat[0] in self.not_counted, -(seat[1] or 0)))
