"""Checking one match of a download, and counting what was checked."""

import math
from collections.abc import Iterable

import msgspec

from arena_game import RulesError
from engine.formats import Result, TournamentTable
from engine.records import BadLine, RecordError, check_record, decode_record

from .games import MatchCheck
from .history import Opening, Played

Numbered = tuple[int, str | bytes]


class TournamentVerification(msgspec.Struct):
    ok: int = 0  # game records
    bad: list[BadLine] = []
    matches: int = 0
    replays: int = 0  # matches that took the place of a result at the same table
    seed_hash: str = ""
    unchecked: dict[str, list[int]] = {}  # the matches whose luck was taken on trust, by reason


def check_match(
    opening: Opening,
    table: TournamentTable,
    played: Played,
    games: Iterable[Numbered],
    verdict: TournamentVerification,
) -> tuple[MatchCheck, Result]:
    """Check a match's games and stated scores. Raises RecordError if it has no right result."""
    check = MatchCheck(opening, table, played.luck)
    for number, line in games:
        try:
            record = decode_record(line)
            check_record(record)
            check.add(record)
        except RulesError as error:
            verdict.bad.append(BadLine(number, str(error)))
        else:
            verdict.ok += 1
    result = check.result()
    scores = [float(score) for score in result.scores]
    if len(scores) != len(played.scores) or not all(map(math.isclose, scores, played.scores)):
        raise RecordError(f"The games of match {played.id} give the scores {scores}.")
    if check.unchecked:
        verdict.unchecked.setdefault(check.unchecked, []).append(played.id)
    verdict.matches += 1
    return check, result
