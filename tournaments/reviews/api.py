import msgspec
from django.http import HttpRequest
from ninja import Query, Router, Status

from tournaments.reviews import asking
from tournaments.reviews.reading import Mistake, Reading, Totals
from tournaments.reviews.schemas import (
    GameReviewOut,
    SampleFilter,
    SampleIn,
    SummaryFilter,
    VersionReviewOut,
)
from tournaments.reviews.subjects import MatchGame, Subject, TableGame, VersionGames
from tournaments.spaces import rules
from tournaments.submissions.api import VERSION
from tournaments.submissions.lookups import find_version
from tournaments.tables.views import own_table

router = Router(tags=["reviews"], auth=rules.TAKE_PART.api)

OF_A_GAME = "matches/{int:match_id}/games/{int:deal}/{int:leg}/review"
OF_A_TABLE = "tables/{int:table_id}/review"
OF_A_VERSION = f"{VERSION}/review"
GAME_ANSWERS = {200: GameReviewOut, 202: GameReviewOut}
VERSION_ANSWERS = {200: VersionReviewOut, 202: VersionReviewOut}
MOST_MISTAKES = 100

Answer = Status[dict[str, object]]


@router.get(OF_A_GAME, response=GAME_ANSWERS, summary="Read the review of your bot's game")
def game_review(request: HttpRequest, match_id: int, deal: int, leg: int) -> Answer:
    """Every review answers 202 while it waits for a worker."""
    return _of_a_game(MatchGame.find(request.user, match_id, deal, leg))


@router.post(OF_A_GAME, response=GAME_ANSWERS, summary="Ask for a review of your bot's game")
def review_game(request: HttpRequest, match_id: int, deal: int, leg: int) -> Answer:
    asking.ask(subject := MatchGame.find(request.user, match_id, deal, leg))
    return _of_a_game(subject)


@router.get(OF_A_TABLE, response=GAME_ANSWERS, summary="Read the review of your finished game")
def table_review(request: HttpRequest, table_id: int) -> Answer:
    return _of_a_game(TableGame(own_table(request, table_id, rank__isnull=False)))


@router.post(OF_A_TABLE, response=GAME_ANSWERS, summary="Ask for a review of your finished game")
def review_table(request: HttpRequest, table_id: int) -> Answer:
    asking.ask(subject := TableGame(own_table(request, table_id, rank__isnull=False)))
    return _of_a_game(subject)


@router.get(OF_A_VERSION, response=VERSION_ANSWERS, summary="Sum up a version's reviewed games")
def version_review(
    request: HttpRequest, game: str, owner: str, name: str, number: int, asked: Query[SummaryFilter]
) -> Answer:
    version = find_version(game, owner, name, number)
    return _of_a_version(VersionGames(version, request.user, asked.seats), asked.kind)


@router.post(
    OF_A_VERSION, response=VERSION_ANSWERS, summary="Ask for a review of a version's games"
)
def review_version(
    request: HttpRequest, game: str, owner: str, name: str, number: int, asked: Query[SampleIn]
) -> Answer:
    version = find_version(game, owner, name, number)
    asking.ask(subject := VersionGames(version, request.user, asked.seats, asked.games))
    return _of_a_version(subject)


@router.delete(OF_A_VERSION, response=VERSION_ANSWERS, summary="Stop reviewing a version's games")
def stop_review(
    request: HttpRequest, game: str, owner: str, name: str, number: int, asked: Query[SampleFilter]
) -> Answer:
    """The games that are reviewed already stay."""
    version = find_version(game, owner, name, number)
    asking.call_off(subject := VersionGames(version, request.user, asked.seats))
    return _of_a_version(subject)


def _of_a_game(subject: Subject) -> Answer:
    reading = Reading(subject)
    summaries = list(map(_summary, reading.totals_by_seat(MOST_MISTAKES)))
    return _answer(reading, (msgspec.to_builtins(reading.game()) or {}) | {"summaries": summaries})


def _of_a_version(subject: Subject, kind: str = "") -> Answer:
    reading = Reading(subject)
    progress = {"seats": subject.players, "waiting": reading.waiting}
    return _answer(reading, _summary(reading.totals(MOST_MISTAKES, kind)) | progress)


def _answer(reading: Reading, found: dict[str, object]) -> Answer:
    progress = {"status": reading.status, "problem": reading.problem, "page": reading.subject.page}
    return Status(202 if reading.waiting else 200, found | progress)


def _summary(totals: Totals) -> dict[str, object]:
    moves = list(map(_mistake, totals.mistakes))
    return totals.summary._asdict() | {"moves": moves, "seat": totals.seat}


def _mistake(mistake: Mistake) -> dict[str, object]:
    review = mistake.review
    game = {"match": review.records_id, "deal": review.deal, "leg": review.leg}
    place = game if review.records_id else dict.fromkeys(game)
    return msgspec.structs.asdict(mistake.verdict) | place | {"page": mistake.page}
