"""Working out the bands of a downloaded gauntlet again, from its seed and its moves."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from engine.banding import LOOKS, Threshold, assess
from engine.records import RecordError

from .history import Ending, Line, Marked, MarkingOpening, Played
from .matches import Numbered, TournamentVerification, check_match
from .seeds import marking_table


class MarkingRerun:
    def __init__(self, opening: MarkingOpening, verdict: TournamentVerification) -> None:
        opening.setup.check()
        if any(band.rival not in range(len(opening.house)) for band in opening.bands):
            raise RecordError("A band names a rival that the file does not have.")
        self._opening = opening
        self._verdict = verdict
        self._thresholds = [Threshold(band.rival, band.score) for band in opening.bands]
        self._marked: list[Marked] = []
        self._scores: defaultdict[int, list[float]] = defaultdict(list)  # of the last, by rival
        self.has_ended = False

    def follow(self, line: Line, games: Iterable[Numbered]) -> None:
        match line:
            case Marked() if len(self._marked) < len(self._opening.entrants):
                self._check_band()
                self._marked.append(line)
                self._scores.clear()
            case Played() if self._marked:
                self._play(line, games)
            case Ending() if len(self._marked) == len(self._opening.entrants):
                self._check_band()
                self.has_ended = True
            case _:
                raise RecordError("The line does not fit the entrants of this gauntlet.")

    def _play(self, played: Played, games: Iterable[Numbered]) -> None:
        """A match must have the next deals against a rival, so none can be left out."""
        opening, marked = self._opening, self._marked[-1]
        for rival in range(len(opening.house)):
            done = len(self._scores[rival])
            table = marking_table(opening.setup.table_size, rival, done, marked.salt)
            if table.key == played.table and done < LOOKS[-1]:
                deals = min(look for look in LOOKS if look > done) - done
                entrant = opening.entrants[len(self._marked) - 1]
                terms = replace(opening, deals=deals, entrants=[entrant])
                check, _ = check_match(terms, table, played, games, self._verdict)
                self._scores[rival] += check.deal_scores()
                return
        raise RecordError(f"No match is due at the table {played.table!r:.40}.")

    def _check_band(self) -> None:
        if not self._marked:
            return
        name = self._opening.entrants[len(self._marked) - 1].name
        assessment = assess(self._thresholds, self._scores)
        if not assessment.is_final:
            raise RecordError(f"The matches of {name!r:.90} end before its band is sure.")
        if assessment.band != self._marked[-1].band:
            raise RecordError(f"The matches of {name!r:.90} give another band.")
