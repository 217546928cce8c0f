"""Running a downloaded tournament again from its seed and its moves."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena_game import GAMES, RulesError
from engine.formats import Kind, Rules, SetupError, Tournament, TournamentTable, plan, standings
from engine.records import (
    BadLine,
    MissingGameError,
    RecordError,
    require_installed,
)

from .history import (
    Departure,
    Ending,
    Line,
    MarkingOpening,
    Opening,
    Pairing,
    Played,
    Ranked,
    type_of,
)
from .marking import MarkingRerun
from .matches import Numbered, TournamentVerification, check_match
from .seeds import seed_hash


class _Section(NamedTuple):
    """A line of the history, and the game records that follow it, which are read on demand."""

    number: int
    text: str | bytes
    games: Iterator[Numbered]


def verify_tournament(
    lines: Iterable[str | bytes], noted_hash: str | None = None
) -> TournamentVerification:
    """Verify a download, up to its first wrong match or pairing, on which all the rest depends.

    Raises MissingGameError if its game is not installed, or disagrees and has other rules.
    """
    verdict = TournamentVerification()
    sections = _sections(lines)
    section = next(sections, _Section(1, "", iter(())))
    opening = None
    try:
        opening = _checked_opening(_decode(section), noted_hash, verdict)
        rerun = (
            MarkingRerun(opening, verdict)
            if isinstance(opening, MarkingOpening)
            else _Rerun(opening, verdict)
        )
        for section in sections:
            line = _decode(section)
            if rerun.has_ended or isinstance(line, Opening):
                raise RecordError("The file holds more than one tournament.")
            rerun.follow(line, section.games)
        if not rerun.has_ended:
            raise RecordError("The file stops after this, before the standings.")
    except MissingGameError:
        raise
    except (RulesError, SetupError) as error:
        verdict.bad.append(BadLine(section.number, str(error)))
    if verdict.bad and opening and opening.game_digest not in ("", GAMES[opening.game].digest):
        raise MissingGameError(
            f"Line {verdict.bad[0].line} does not agree with the installed rules, but it was "
            "played with other rules. Install the game's folder as it was then."
        )
    return verdict


def _sections(lines: Iterable[str | bytes]) -> Iterator[_Section]:
    heading = 0

    def heading_of(numbered: Numbered) -> int:
        nonlocal heading
        number, line = numbered
        if type_of(line) is not None:
            heading = number
        return heading

    written = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    for _, section in groupby(written, heading_of):
        yield _Section(*next(section), games=section)  # noqa: B031  (one pass, in two steps)


def _decode(section: _Section) -> Line:
    try:
        line: Line = msgspec.json.decode(section.text, type=Line)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RecordError(f"The line is not part of a tournament: {error}.") from error
    if not isinstance(line, Played) and (stray := next(section.games, None)):
        raise RecordError(f"Line {stray[0]} follows this, but belongs to no match.")
    return line


def _checked_opening(
    opening: Line, noted_hash: str | None, verdict: TournamentVerification
) -> Opening:
    if not isinstance(opening, Opening):
        raise RecordError("The file does not open as a tournament.")
    if opening.format not in list(Rules):
        raise RecordError(
            f"The tournament has format {opening.format}, and this version of Monkey Arena "
            f"reads up to format {max(Rules)}. Get the arena's own version."
        )
    require_installed(opening.game)
    verdict.seed_hash = seed_hash(opening.seed)
    if verdict.seed_hash != opening.seed_hash:
        raise RecordError("The seed does not have the hash that the file states.")
    if noted_hash is not None and noted_hash.strip().lower() != verdict.seed_hash:
        raise RecordError("The seed does not have the hash that was noted at the start.")
    if len(opening.house) != opening.setup.house_bots:
        raise RecordError("The house bots are not as many as the set-up says.")
    return opening


class _Rerun:
    def __init__(self, opening: Opening, verdict: TournamentVerification) -> None:
        self._opening = opening
        self._verdict = verdict
        self._untabled = Tournament(
            opening.setup, len(opening.entrants), rules=Rules(opening.format)
        )
        self._tables: dict[str, TournamentTable] = {}
        self._round = 1
        self.has_ended = False

    def follow(self, line: Line, games: Iterable[Numbered]) -> None:
        match line:
            case Pairing():
                self._pair(line)
            case Played():
                self._play(line, games)
            case Departure():
                self._depart(line)
            case Ending():
                self._end(line)
            case _:
                raise RecordError("The line belongs to a gauntlet with bands.")

    def _tournament(self) -> Tournament:
        return replace(self._untabled, tables=tuple(self._tables.values()))

    def _pair(self, pairing: Pairing) -> None:
        step = plan(self._tournament())
        if pairing != Pairing(step.round, [table.key for table in step.discard], list(step.new)):
            raise RecordError(f"The results so far lead to other tables in round {step.round}.")
        for key in pairing.discard:
            del self._tables[key]
        self._tables |= {table.key: table for table in step.new}
        self._round = step.round

    def _play(self, played: Played, games: Iterable[Numbered]) -> None:
        table = self._tables.get(played.table)
        if table is None or table.kind != Kind.MATCH:
            raise RecordError(f"No match is due at the table {played.table!r:.40}.")
        _, result = check_match(self._opening, table, played, games, self._verdict)
        self._verdict.replays += table.result is not None
        self._tables[table.key] = replace(table, result=result)

    def _depart(self, departure: Departure) -> None:
        before = self._untabled
        if departure.entrant not in before.seeds:
            raise RecordError(f"There is no entrant {departure.entrant}.")
        left = {departure.entrant: self._round}
        if departure.disqualified:
            self._untabled = replace(before, disqualified={**before.disqualified, **left})
        else:
            self._untabled = replace(before, withdrawn={**before.withdrawn, **left})

    def _end(self, ending: Ending) -> None:
        tournament = self._tournament()
        step = plan(tournament)
        if not step.finished or step.discard:
            raise RecordError(f"The standings come before the end of round {step.round}.")
        true = [
            Ranked.of(row, self._opening.entrants[row.seed - 1].name)
            for row in standings(tournament)
        ]
        if ending.standings != true:
            raise RecordError("The results give other standings.")
        self.has_ended = True
