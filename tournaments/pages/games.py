"""The list of games, as a page and in the API, where staff retire one and bring it back."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from ninja import Field, Router, Schema

from arena_game import GAMES
from tournaments.games.known import known_games
from tournaments.games.models import KnownGame
from tournaments.ladders.models import Ladder
from tournaments.operations.games import bring_back_game, retire_game
from tournaments.players.authentication import ANYONE
from tournaments.spaces import rules
from tournaments.spaces.current import offers
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

router = Router(tags=["games"], auth=rules.RUN_SERVER.api)

RETIRING = (
    "It leaves the front pages, its ladders stop, and it takes no new uploads, tournaments or "
    "games. Tournaments that are running and people's unfinished games go on to their ends. "
    "All results stay, and you can bring it back."
)


def game_list(request: HttpRequest) -> HttpResponse:
    known, ladders = known_games(), list(Ladder.objects.all())
    ladders.sort(key=lambda ladder: ladder.listing_order(known))
    rows = [
        (game, GAMES.get(game.slug), [ladder for ladder in ladders if ladder.game == game.slug])
        for game in sorted(known.values(), key=lambda game: not game.is_open)
        if offers(game.slug) or any(ladder.game == game.slug for ladder in ladders)
    ]
    return render(request, "games/list.html", {"rows": rows})


@rules.RUN_SERVER.page
@require_POST
def retire(request: HttpRequest, slug: str) -> HttpResponse:
    question, back = f"Retire {_find(slug)}?", reverse("games")
    if page := ask_first(
        request, question=question, consequence=RETIRING, button="Retire the game", back=back
    ):
        return page
    with telling_refusals(request):
        retire_game(slug)
    return redirect(back)


@rules.RUN_SERVER.page
@require_POST
def bring_back(request: HttpRequest, slug: str) -> HttpResponse:
    with telling_refusals(request):
        bring_back_game(_find(slug).slug)
    return redirect("games")


class GameOut(Schema):
    slug: str
    title: str
    summary: str
    table_sizes: list[int]
    edition: int = Field(description="It goes up when the rules change.")
    retired: bool
    installed: bool

    @staticmethod
    def resolve_summary(game: KnownGame) -> str:
        return GAMES[game.slug].summary if game.slug in GAMES else ""


@router.get("games", response=list[GameOut], auth=ANYONE, summary="List the games")
def games(request: HttpRequest, past: bool = False) -> list[KnownGame]:
    """With `past`, also those that are retired or no longer installed."""
    return [game for game in known_games().values() if past or game.is_open]


@router.post("games/{slug}/retire", response=GameOut, summary="Retire a game", description=RETIRING)
def retire_by_api(request: HttpRequest, slug: str) -> KnownGame:
    retire_game(_find(slug).slug)
    return _find(slug)


@router.post("games/{slug}/bring-back", response=GameOut, summary="Bring back a retired game")
def bring_back_by_api(request: HttpRequest, slug: str) -> KnownGame:
    bring_back_game(_find(slug).slug)
    return _find(slug)


def _find(slug: str) -> KnownGame:
    if game := known_games().get(slug):
        return game
    raise Http404("There is no such game.")
