"""The page and the routes on which a pupil has their band checked."""

from collections import Counter
from datetime import datetime

import ninja
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from ninja.pagination import paginate

from engine.banding import Verdict
from tournaments.brackets.marking import checks
from tournaments.brackets.marking.views import find_marking
from tournaments.brackets.models import BandCheck
from tournaments.matches.models import Seat
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.spaces.polling import polled
from tournaments.teams import owners
from tournaments.web.api_paging import ById
from tournaments.web.refusals import telling_refusals

CHECKS_SHOWN = 10
ROUTE = "tournaments/{slug}/checks"

router = ninja.Router(tags=["marking"], auth=rules.TAKE_PART.api)


def _own_seats(check: BandCheck) -> QuerySet[Seat]:
    """The checked bot's seat in each match that has been played."""
    played = check.batches.filter(scores__isnull=False).values("match")
    seats = Seat.with_held.filter(match__in=played, version=check.version_id)
    return seats.select_related("match__check_batch").order_by("match_id")


@never_cache
@rules.TAKE_PART.page
@polled(shared=False)
def page(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, player = find_marking(slug), signed_in_player(request)
    if request.method == "POST":
        with telling_refusals(request):
            check, is_new = checks.ask(tournament, player)
            if not is_new:
                messages.info(request, f"{check.version} needs no second check.")
        return redirect("band-check", slug)
    owner, terms = owners.owner_for(player), checks.terms_of(tournament)
    own = list(checks.checks_of(tournament, owner)[:CHECKS_SHOWN])
    context: dict[str, object] = {"tournament": tournament, "share": checks.share_of(owner)}
    try:
        context["version"] = version = checks.version_to_check(tournament, player)
    except ValidationError as refusal:
        context["why_not"], version = refusal.message, None
    same = [one for one in own if (one.version, one.terms) == (version, terms)]
    standing = next((one for one in same if one.status != "stopped"), None)
    playing = next((one for one in own if one.is_playing), None)
    if shown := playing or standing or next(iter(own), None):
        seats = list(_own_seats(shown))
        context |= {
            "check": shown,
            "may_ask": not (playing or standing),
            "is_outdated": shown.terms != terms,
            "deals": sum(seat.match.deals for seat in seats),
            "faults": dict(sum((Counter(seat.faults) for seat in seats), Counter[str]())),
            "matches": [
                (shown.terms.rival_names[seat.match.check_batch.rival], seat) for seat in seats
            ],
            "others": [one for one in own if one != shown],
        }
    return render(request, "brackets/marking/check.html", {"may_ask": True} | context)


class CheckedBandOut(ninja.Schema):
    name: str
    rival: str
    least_score: float
    verdict: Verdict = ninja.Field(
        description="`capped` is too close to tell, and counts as reached. `open` was not needed."
    )
    deals: int
    score: float = ninja.Field(description="Without luck.")
    low: float = ninja.Field(description="With `high`, a 95% interval.")
    high: float
    needs: float = ninja.Field(description="How much more score it needs, if it is below.")


class CheckOut(ninja.Schema):
    id: int
    bot: str
    version: int = ninja.Field(alias="version.number")
    created_at: datetime
    status: str = ninja.Field(description="`playing`, `done` or `stopped`.")
    band: str | None = ninja.Field(alias="band_name", description="Null if none is reached.")
    bands: list[CheckedBandOut] = ninja.Field(description="Empty until it is done.")
    matches: list[int]

    @staticmethod
    def resolve_bot(check: BandCheck) -> str:
        return str(check.version.bot)

    @staticmethod
    def resolve_bands(check: BandCheck) -> list[dict[str, object]]:
        return [
            stored
            | {"name": band.name, "rival": band.rival, "least_score": band.score}
            | {"needs": band.score_needed(found)}
            for (band, found), stored in zip(check.results, check.findings, strict=True)
        ]

    @staticmethod
    def resolve_matches(check: BandCheck) -> list[int]:
        return [batch.match_id for batch in check.batches.all()]


@router.post(ROUTE, response={200: CheckOut, 201: CheckOut}, summary="Check your band")
def check_band(request: HttpRequest, slug: str) -> ninja.Status[BandCheck]:
    """It checks the version that would be marked. If that has a check already, you get that."""
    check, is_new = checks.ask(find_marking(slug), signed_in_player(request))
    return ninja.Status(201 if is_new else 200, check)


@router.get(ROUTE, response=list[CheckOut], summary="List the checks of your band")
@paginate(ById)
def band_checks(request: HttpRequest, slug: str) -> QuerySet[BandCheck]:
    owner = owners.owner_for(signed_in_player(request))
    return checks.checks_of(find_marking(slug), owner).prefetch_related("batches")
