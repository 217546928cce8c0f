"""The routes of a gauntlet with bands."""

import ninja
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from tournaments.brackets.marking import changes
from tournaments.brackets.marking.forms import OverrideForm, WhoseForm
from tournaments.brackets.marking.marks import Mark, mark_of, marks_of
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.marking.views import find_marking
from tournaments.brackets.models import Tournament
from tournaments.brackets.schemas import Strict
from tournaments.brackets.setup.setting_up import require_valid
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules

router = ninja.Router(tags=["marking"])

ONE = "tournaments/{slug}"
Json = dict[str, object]


class WhoseIn(Strict):
    player: str = ninja.Field(description="A username, or a team's name.")


class OverrideIn(WhoseIn):
    mark: float
    reason: str


class MarkOut(ninja.Schema):
    player: str
    real_name: str
    student_id: str
    team: str | None
    bot: str | None
    version: int | None
    scores: dict[str, float | None] = ninja.Field(description="Without luck, by rival.")
    band: str | None
    flagged: bool = ninja.Field(description="The band was given by the benefit of the doubt.")
    days_late: int
    penalty: float
    place: int | None
    place_mark: float | None
    earned: float | None = ninja.Field(description="The mark without any override.")
    override_reason: str | None
    mark: float | None = ninja.Field(description="Null until there is one.")
    final: bool = ninja.Field(description="False while an upload or a place is still to count.")
    note: str


class MarksOut(ninja.Schema):
    released: bool
    full_mark: float
    marks: list[MarkOut]


def marks_json(tournament: Tournament, marks: list[Mark] | None = None) -> Json:
    """These marks, or else everyone's."""
    return {
        "released": tournament.released_at is not None,
        "full_mark": Scheme(tournament).full_mark,
        "marks": [mark.cells() for mark in (marks_of(tournament) if marks is None else marks)],
    }


@router.get(f"{ONE}/marks.json", response=MarksOut, summary="Read its marks")
def marks(request: HttpRequest, slug: str) -> Json:
    """Organisers and assistants get everyone's. A pupil gets their own, once they are released."""
    tournament, player = find_marking(slug), signed_in_player(request)
    if rules.SEE_MARKS.allows(player):
        return marks_json(tournament)
    if not tournament.released_at:
        raise PermissionDenied("The marks are not released yet.")
    own = mark_of(tournament, player)
    return marks_json(tournament, [own] if own else [])


@router.post(
    f"{ONE}/release", response=MarksOut, auth=rules.SET_UP.api, summary="Release its marks"
)
def release(request: HttpRequest, slug: str) -> Json:
    changes.release(tournament := find_marking(slug), signed_in_player(request))
    return marks_json(tournament)


@router.post(f"{ONE}/override", response=MarksOut, auth=rules.CORRECT.api, summary="Set a mark")
def override(request: HttpRequest, slug: str, body: OverrideIn) -> Json:
    tournament, form = find_marking(slug), OverrideForm(body.model_dump())
    require_valid(form)
    changes.override(tournament, signed_in_player(request), **form.cleaned_data)
    return marks_json(tournament)


@router.post(
    f"{ONE}/undo-override", response=MarksOut, auth=rules.CORRECT.api, summary="Undo an override"
)
def undo_override(request: HttpRequest, slug: str, body: WhoseIn) -> Json:
    tournament, form = find_marking(slug), WhoseForm(body.model_dump())
    require_valid(form)
    changes.undo_override(tournament, signed_in_player(request), **form.cleaned_data)
    return marks_json(tournament)


@router.post(
    f"{ONE}/mark", response=MarksOut, auth=rules.CORRECT.api, summary="Mark one entrant, or again"
)
def mark_again(request: HttpRequest, slug: str, body: WhoseIn) -> Json:
    tournament, form = find_marking(slug), WhoseForm(body.model_dump())
    require_valid(form)
    changes.mark_again(tournament, signed_in_player(request), **form.cleaned_data)
    return marks_json(tournament)
