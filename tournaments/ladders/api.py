from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status
from ninja.pagination import paginate

from arena_game import GAMES
from tournaments.games.known import require_open
from tournaments.ladders import corrections, lifecycle, pauses, reactivation, schemas
from tournaments.ladders.leaderboard import find_ladder, leaderboard
from tournaments.ladders.models import Disqualification, Ladder, Void
from tournaments.ladders.outlook import Outlook
from tournaments.ladders.surprises import SurprisingPair, surprising_pairs
from tournaments.matches.models import Match
from tournaments.matches.terms import default_terms
from tournaments.players.authentication import ANYONE, SIGNED_IN, signed_in_player
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.submissions.lookups import find_bot, find_version
from tournaments.teams import owners
from tournaments.teams.models import Team
from tournaments.web.api_paging import ById

router = Router(tags=["ladders"], auth=rules.SET_UP.api)

BOT = "bots/{game}/{owner}/{name}"
DONE = {204: None}


@router.get("ladders", response=list[schemas.LadderOut], auth=ANYONE, summary="List the ladders")
def ladders(request: HttpRequest) -> QuerySet[Ladder]:
    return Ladder.objects.all()


@router.get(
    "ladders/{slug}",
    response=schemas.LeaderboardOut,
    auth=ANYONE,
    url_name="ladder",
    summary="Read a leaderboard",
)
def ladder(request: HttpRequest, slug: str, q: str = "") -> dict[str, object]:
    """The whole leaderboard, best first. Only a version whose status is `ranked` has a rank."""
    ladder = find_ladder(slug)
    return {"ladder": ladder, "entries": list(map(schemas.entry_out, leaderboard(ladder, q)))}


@router.get(
    "ladders/{slug}/surprises",
    response=list[schemas.SurpriseOut],
    auth=rules.CORRECT.api,
    summary="List the pairs whose results are far from expected",
)
def surprises(request: HttpRequest, slug: str) -> list[SurprisingPair]:
    """Up to 200, the most surprising first. Thrown games look like this."""
    return surprising_pairs(find_ladder(slug))


@router.post("ladders", response={201: schemas.LadderOut}, summary="Open a ladder")
def open_ladder(request: HttpRequest, terms: schemas.LadderIn) -> Status[Ladder]:
    require_open(terms.game)
    ladder = Ladder(**default_terms(GAMES[terms.game]) | terms.model_dump(exclude_none=True))
    lifecycle.open_ladder(ladder)
    return Status(201, ladder)


@router.post("ladders/{slug}/pause", response=schemas.LadderOut, summary="Pause a ladder")
def pause_ladder(request: HttpRequest, slug: str) -> Ladder:
    lifecycle.pause_ladder(ladder := find_ladder(slug))
    return ladder


@router.post("ladders/{slug}/resume", response=schemas.LadderOut, summary="Resume a ladder")
def resume_ladder(request: HttpRequest, slug: str) -> Ladder:
    lifecycle.resume_ladder(ladder := find_ladder(slug))
    return ladder


@router.post(
    "ladders/{slug}/close", response=schemas.LadderOut, summary="Close a ladder with a final"
)
def close_ladder(request: HttpRequest, slug: str, games: int = lifecycle.FINAL_GAMES) -> Ladder:
    """Starts its final, of about `games` games for each bot. This cannot be undone."""
    lifecycle.close_ladder(ladder := find_ladder(slug), games)
    return ladder


@router.get(
    "ladders/{slug}/forecast", response=schemas.FinalForecastOut, summary="Forecast its final"
)
def forecast(
    request: HttpRequest, slug: str, games: int = lifecycle.FINAL_GAMES
) -> dict[str, float]:
    """How long a final of about `games` games for each bot would take. It changes nothing."""
    lifecycle.require_closable(ladder := find_ladder(slug), games)
    return {"likely_seconds": Outlook().closing_seconds(ladder, games)}


@router.post("ladders/{slug}/end-final", response=schemas.LadderOut, summary="Cut its final short")
def end_final(request: HttpRequest, slug: str) -> Ladder:
    """If it has not ranked every bot yet, the games before it count too. This cannot be undone."""
    lifecycle.end_final(ladder := find_ladder(slug))
    return ladder


@router.post(BOT + "/resume", response=DONE, auth=SIGNED_IN, summary="Resume a paused bot")
def resume_bot(request: HttpRequest, game: str, owner: str, name: str) -> None:
    pauses.resume_bot(find_bot(game, owner, name), request.user)


@router.post(
    BOT + "/versions/{int:number}/go-back",
    response=DONE,
    auth=rules.TAKE_PART.api,
    summary="Go back to a version",
)
def go_back(request: HttpRequest, game: str, owner: str, name: str, number: int) -> None:
    reactivation.reactivate(find_version(game, owner, name, number), request.user)


@router.post(
    "matches/{int:match_id}/void",
    response=DONE,
    auth=rules.CORRECT.api,
    summary="Take a match out of the ratings",
)
def void_match(request: HttpRequest, match_id: int, why: schemas.ReasonIn) -> None:
    match = get_object_or_404(Match.objects, pk=match_id)
    corrections.void_match(match, why.reason, signed_in_player(request))


@router.delete(
    "matches/{int:match_id}/void",
    response=DONE,
    auth=rules.CORRECT.api,
    summary="Count a voided match again",
)
def undo_void(request: HttpRequest, match_id: int) -> None:
    corrections.undo_void(get_object_or_404(Void, match=match_id), signed_in_player(request))


@router.get(
    "disqualifications",
    response=list[schemas.DisqualificationOut],
    auth=ANYONE,
    summary="List the disqualifications",
)
@paginate(ById)
def disqualifications(request: HttpRequest) -> QuerySet[Disqualification]:
    return Disqualification.objects.in_sight().select_related("bot__owner", "player")


@router.post(
    "disqualifications",
    response={201: schemas.DisqualificationOut},
    auth=rules.CORRECT.api,
    summary="Disqualify a bot or a player",
)
def disqualify(request: HttpRequest, whom: schemas.DisqualificationIn) -> Status[Disqualification]:
    if (whom.game is None) != (whom.bot is None):
        raise ValidationError("Give both game and bot for one bot, or neither for the player.")
    target = (
        find_bot(whom.game, whom.player, whom.bot)
        if whom.game is not None and whom.bot is not None
        else _find_owner(whom.player)
    )
    return Status(201, corrections.disqualify(target, whom.reason, signed_in_player(request)))


@router.delete(
    "disqualifications/{int:pk}",
    response=DONE,
    auth=rules.CORRECT.api,
    summary="Undo a disqualification",
)
def undo_disqualification(request: HttpRequest, pk: int) -> None:
    corrections.undo_disqualification(
        get_object_or_404(Disqualification, pk=pk), signed_in_player(request)
    )


def _find_owner(name: str) -> Player:
    """The team with this name, or the owner of this member's bots."""
    if team := Team.objects.filter(owner__team_name__iexact=name).first():
        return team.owner
    return owners.owner_for(get_object_or_404(rules.members(), username__iexact=name))
