from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Router, Schema, Status, UploadedFile

from tournaments.brackets.views.public import find_tournament
from tournaments.players.authentication import signed_in_player
from tournaments.similarity.handouts import add_handout
from tournaments.similarity.making import bring_up_to_date
from tournaments.similarity.models import Handout
from tournaments.similarity.reading import CAUTION, Pair, Reading
from tournaments.spaces import rules

router = Router(tags=["similarity"], auth=rules.SEE_SOURCE.api)

REPORT = "tournaments/{slug}/similarity"
Json = dict[str, object]


class SimilarPairOut(Schema):
    id: str = Field(description="Add it to the report's route for the pair's evidence.")
    bots: list[str]
    versions: list[int | None]
    kinds: list[Literal["entrant", "house", "reference", "earlier", "evaluator"]]
    similarity: float = Field(description="From 0 to 1: the higher of the next two.")
    by_source: float | None = Field(description="Null unless they are close by this measure.")
    by_play: float | None


class SimilarityOut(Schema):
    status: Literal["making", "done"]
    progress: float = Field(description="From 0 to 1.")
    out_of_date: bool
    started_at: datetime
    caution: str
    notes: list[str] = Field(description="What could not be compared.")
    pairs: list[SimilarPairOut] = Field(description="Most alike first.")


class ExcerptOut(Schema):
    path: str
    first_line: int
    last_line: int
    text: str


class AgreementOut(Schema):
    positions: int
    agreed: int
    unusual: int = Field(description="Positions in which one of them chose as most bots do not.")
    unusual_agreed: int


class FoundWeightsOut(Schema):
    path: str
    numbers: int


class EvidenceOut(SimilarPairOut):
    passages: list[tuple[ExcerptOut, ExcerptOut]]
    play: AgreementOut | None
    weights: FoundWeightsOut | None


class HandoutOut(Schema):
    id: int
    name: str


def _described(pair: Pair) -> Json:
    return {
        "id": "/".join(str(side.key) for side in pair.sides),
        "bots": [side.name for side in pair.sides],
        "versions": [side.version and side.version.number for side in pair.sides],
        "kinds": [side.kind for side in pair.sides],
        "similarity": pair.similarity,
        "by_source": pair.by_source,
        "by_play": pair.by_play,
    }


@router.get(
    REPORT, response={200: SimilarityOut, 202: SimilarityOut}, summary="Read which bots are alike"
)
def similarity(request: HttpRequest, slug: str) -> Status[Json]:
    """The first request starts the report. Until it is done, it gives 202 and the pairs so far."""
    reading = Reading(find_tournament(slug), signed_in_player(request))
    report: Json = {
        "status": "making" if reading.is_being_made else "done",
        "progress": round(reading.steps_ended / reading.steps, 3) if reading.steps else 1,
        "out_of_date": reading.is_out_of_date,
        "started_at": reading.report.started_at,
        "caution": CAUTION,
        "notes": reading.notes,
        "pairs": list(map(_described, reading.pairs)),
    }
    return Status(202 if reading.is_being_made else 200, report)


@router.post(
    REPORT,
    response={200: SimilarityOut, 202: SimilarityOut},
    summary="Bring the similarity report up to date",
)
def update_similarity(request: HttpRequest, slug: str) -> Status[Json]:
    bring_up_to_date(find_tournament(slug))
    return similarity(request, slug)


@router.get(
    REPORT + "/{int:first}/{int:second}", response=EvidenceOut, summary="Read a pair's evidence"
)
def similar_pair(request: HttpRequest, slug: str, first: int, second: int) -> Json:
    reading = Reading(find_tournament(slug), signed_in_player(request))
    pair = reading.pair(first, second)
    weights = pair.weights and {"path": reading.weights_path(pair), "numbers": pair.weights.numbers}
    evidence = {"passages": reading.passages(pair), "play": pair.play, "weights": weights}
    return _described(pair) | evidence


@router.get("handouts", response=list[HandoutOut], summary="List the handed-out code")
def handouts(request: HttpRequest) -> QuerySet[Handout]:
    return Handout.objects.defer("archive").order_by("pk")


@router.post(
    "handouts", response={201: HandoutOut}, auth=rules.SET_UP.api, summary="Add handed-out code"
)
def hand_out(request: HttpRequest, file: File[UploadedFile]) -> Status[Handout]:
    """A source file or an archive, which the space's similarity reports then leave out."""
    return Status(201, add_handout(file))


@router.delete(
    "handouts/{int:handout_id}",
    response={204: None},
    auth=rules.SET_UP.api,
    summary="Remove handed-out code",
)
def remove_handout(request: HttpRequest, handout_id: int) -> Status[None]:
    get_object_or_404(Handout.objects.only("pk"), pk=handout_id).delete()
    return Status(204, None)
