from collections.abc import Callable
from typing import Literal

import msgspec
import ninja
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from ninja.pagination import paginate

from tournaments.brackets import schemas
from tournaments.brackets.entry import entries
from tournaments.brackets.entry.additions import Additions, find_class
from tournaments.brackets.entry.entry_forms import ExtensionForm
from tournaments.brackets.marking.changes import give_time
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import LogEntry, Tournament
from tournaments.brackets.reports import exports, kept_names
from tournaments.brackets.reports.marks import Marks
from tournaments.brackets.reports.report import TournamentReport
from tournaments.brackets.running.controls import CONTROLS, REVEALS, blocking_jobs, operate
from tournaments.brackets.running.corrections import Correction, Departure, PlayAgain, withdraw
from tournaments.brackets.setup import setting_up
from tournaments.brackets.setup.forecast import Forecast, forecast
from tournaments.brackets.setup.unused_options import unused_options
from tournaments.brackets.views.public import find_tournament
from tournaments.players.authentication import ANYONE, signed_in_player
from tournaments.spaces import rules
from tournaments.teams import owners
from tournaments.web import api_files
from tournaments.web.api_paging import ById

router = ninja.Router(tags=["tournaments"])

ONE = "tournaments/{slug}"
CONTROL_SUMMARIES = {
    "start": "Start it",
    "start-without-waiting": "Start it without waiting for checks and extensions",
    "call-off-start": "Call off a start that is waiting",
    "pause": "Pause it",
    "resume": "Resume it",
    "cancel": "Cancel it for good",
    "hold": "Hold its results back from the next round on",
    "reveal": "Reveal its next round",
    "reveal-all": "Reveal all its results",
    "retry": "Try its parked jobs again",
}
PRIVATE = ["invitation", "classes", "absent", "problems"]
Json = dict[str, object]


def _described(request: HttpRequest, tournament: Tournament, held: bool = False) -> Json:
    report = TournamentReport(tournament, request.user, held=held)
    terms = ["deals", "move_ms", "reserve_ms", "memory_mb", "rated", "deadline", "starts_at"]
    terms += ["late_days", "late_penalty", "place_mark", "released_at"]
    return {
        **{name: getattr(tournament, name) for name in [*schemas.SummaryOut.model_fields, *terms]},
        "status": report.status,
        "bands": Scheme(tournament).bands if tournament.has_bands else [],
        "place_in": tournament.place_in and tournament.place_in.slug,
        "holding": tournament.is_holding,
        "seconds_left": report.seconds_left,
        "seed_hash": tournament.seed_hash,
        "seed": tournament.public_seed,
        "entrants": [
            {"seed": e.seed if report.has_seeds else None, "bot": str(e), "version": version.number}
            for e in report.shown_entrants
            if (version := e.version)
        ],
        "standings": [
            msgspec.to_builtins(row.standing) | {"bot": str(row.entrant)}
            for row in report.standings
        ],
        "matches": [
            {"id": one.match_id, "round": one.table.round, "name": one.table.name}
            | {"bots": one.bots, "scores": one.scores, "adjusted": one.adjusted}
            | {"void": one.is_void, "not_counted": one.not_counted}
            for one in report.matches
        ],
        **(_private(report) if report.shows_marks else dict.fromkeys(PRIVATE)),
    }


def _private(report: TournamentReport) -> Json:
    tournament = report.tournament
    return {
        "invitation": tournament.invitation if rules.SET_UP.allows(report.visitor) else None,
        "classes": list(tournament.entered_classes.values_list("class_list__name", flat=True)),
        "absent": list(Marks(report).absent_cells()),
        "problems": [*blocking_jobs(tournament), *filter(None, [tournament.problem])],
    }


@router.get(
    "tournaments", response=list[schemas.ListedOut], auth=ANYONE, summary="List the tournaments"
)
@paginate(ById)
def tournaments(request: HttpRequest) -> QuerySet[Tournament]:
    return Tournament.objects.all()


@router.post(
    "tournaments",
    response={201: schemas.CreatedOut},
    auth=rules.SET_UP.api,
    summary="Set up a tournament",
)
def create(request: HttpRequest, body: schemas.TournamentIn) -> ninja.Status[Json]:
    """An option that the format lacks is refused, or if it is harmless, named in `ignored`."""
    values = body.model_dump(exclude_none=True, exclude={"entrants", "classes"}, mode="json")
    organiser = signed_in_player(request)
    tournament = setting_up.create_from_values(values, body.entrants, organiser, body.classes)
    ignored = list(unused_options(tournament, values))
    return ninja.Status(201, _described(request, tournament) | {"ignored": ignored})


@router.get(
    ONE, response=schemas.TournamentOut, auth=ANYONE, summary="Read its standings and matches"
)
def tournament(request: HttpRequest, slug: str, held: bool = False) -> Json:
    """With `held`, organisers and assistants also get the results that are held back."""
    return _described(request, find_tournament(slug), held)


@router.delete(ONE, response={204: None}, auth=rules.SET_UP.api, summary="Delete a tournament")
def delete(request: HttpRequest, slug: str) -> ninja.Status[None]:
    """Only one that never started."""
    setting_up.delete(find_tournament(slug))
    return ninja.Status(204, None)


def _control_route(action: str) -> Callable[..., Json]:
    def run(request: HttpRequest, slug: str, round: int | None) -> Json:
        tournament = find_tournament(slug)
        operate(action, tournament, signed_in_player(request), round)
        return _described(request, tournament)

    def control(request: HttpRequest, slug: str) -> Json:
        return run(request, slug, None)

    def reveal(request: HttpRequest, slug: str, round: int | None = None) -> Json:
        """With `round`, only if that is the first which is held back. So a repeat is safe."""
        return run(request, slug, round)

    route = reveal if action in REVEALS else control
    route.__name__ = action.replace("-", "_")
    return route


for action in CONTROLS:
    router.post(
        f"{ONE}/{action}",
        response=schemas.TournamentOut,
        auth=rules.SET_UP.api,
        summary=CONTROL_SUMMARIES[action],
    )(_control_route(action))


@router.get(
    f"{ONE}/forecast",
    response=schemas.ForecastOut,
    auth=rules.SEE_MARKS.api,
    summary="Forecast its matches and duration",
)
def preview(request: HttpRequest, slug: str) -> Forecast:
    report = TournamentReport(find_tournament(slug), request.user)
    return forecast(report.tournament, report.entrants)


@router.post(
    f"{ONE}/enter", response=schemas.TournamentOut, auth=rules.TAKE_PART.api, summary="Enter a bot"
)
def enter(request: HttpRequest, slug: str, body: schemas.EntryIn) -> Json:
    """Enter a bot of your own. An organiser can enter any."""
    tournament, player = find_tournament(slug), signed_in_player(request)
    [bot] = entries.find_bots(tournament.game, [body.bot], owners.own_name(player))
    if body.invitation:
        entries.accept_invitation(tournament, player, body.invitation)
    entries.enter_one(tournament, player, bot)
    return _described(request, tournament)


@router.post(
    f"{ONE}/add-entrants",
    response=schemas.TournamentOut,
    auth=rules.SET_UP.api,
    summary="Enter classes, or many bots",
)
def add_entrants(request: HttpRequest, slug: str, body: schemas.AdditionsIn) -> Json:
    tournament, classes = find_tournament(slug), [find_class(name) for name in body.classes]
    additions = Additions(body.entrants, classes, everyone=body.everyone, house=body.house)
    additions.enter(tournament, signed_in_player(request))
    return _described(request, tournament)


@router.post(
    f"{ONE}/remove-class",
    response=schemas.TournamentOut,
    auth=rules.SET_UP.api,
    summary="Take a class out",
)
def remove_class(request: HttpRequest, slug: str, body: schemas.ClassIn) -> Json:
    tournament = find_tournament(slug)
    entries.remove_class(tournament, signed_in_player(request), find_class(body.name))
    return _described(request, tournament)


@router.post(
    f"{ONE}/erase-names",
    response=schemas.TournamentOut,
    auth=rules.SET_UP.api,
    summary="Erase the names that it keeps of deleted accounts",
)
def erase_names(request: HttpRequest, slug: str) -> Json:
    tournament = find_tournament(slug)
    kept_names.erase_names(tournament, signed_in_player(request))
    return _described(request, tournament)


@router.post(f"{ONE}/withdraw", response=schemas.TournamentOut, summary="Withdraw a bot")
def withdraw_bot(request: HttpRequest, slug: str, body: schemas.WithdrawalIn) -> Json:
    tournament, player = find_tournament(slug), signed_in_player(request)
    withdraw(
        tournament, player, *entries.find_bots(tournament.game, [body.bot], owners.own_name(player))
    )
    return _described(request, tournament)


@router.post(
    f"{ONE}/extend",
    response=schemas.TournamentOut,
    auth=rules.GIVE_TIME.api,
    summary="Give a player more time",
)
def extend(request: HttpRequest, slug: str, body: schemas.ExtensionIn) -> Json:
    tournament, form = find_tournament(slug), ExtensionForm(body.model_dump(mode="json"))
    with timezone.override(tournament.zone):
        setting_up.require_valid(form)
    give_time(tournament, signed_in_player(request), **form.cleaned_data)
    return _described(request, tournament)


def _correct(request: HttpRequest, correction: Correction, body: schemas.CorrectionIn) -> Json:
    if body.preview:
        return {"effects": correction.effects()}
    return {"effects": correction.apply(signed_in_player(request), body.reason)}


@router.post(
    f"{ONE}/replay", response=schemas.EffectsOut, auth=rules.CORRECT.api, summary="Replay a match"
)
def replay(request: HttpRequest, slug: str, body: schemas.ReplayIn) -> Json:
    return _correct(request, PlayAgain(find_tournament(slug), body.match), body)


@router.post(
    f"{ONE}/disqualify",
    response=schemas.EffectsOut,
    auth=rules.CORRECT.api,
    summary="Disqualify an entrant",
)
def disqualify(request: HttpRequest, slug: str, body: schemas.EntrantDisqualificationIn) -> Json:
    tournament = find_tournament(slug)
    [bot] = entries.find_bots(tournament.game, [body.bot])
    return _correct(request, Departure(tournament, bot, disqualified=True), body)


@router.get(
    f"{ONE}/log",
    response=list[schemas.LogEntryOut],
    auth=rules.SEE_MARKS.api,
    summary="Read its log",
)
def log(request: HttpRequest, slug: str) -> QuerySet[LogEntry]:
    return find_tournament(slug).log.select_related("actor")


@router.get(
    f"{ONE}/download",
    auth=ANYONE,
    summary="Download it to verify",
    openapi_extra=api_files.download("application/gzip"),
)
def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    """The finished tournament with all its games, gzipped, for `arena verify`."""
    return exports.history(TournamentReport(find_tournament(slug), request.user))


@router.get(
    f"{ONE}/sources",
    auth=rules.SEE_SOURCE.api,
    summary="Download its sources",
    openapi_extra=api_files.download("application/zip"),
)
def sources(request: HttpRequest, slug: str) -> HttpResponseBase:
    """The frozen versions, as one zip."""
    return exports.sources(TournamentReport(find_tournament(slug), request.user))


@router.get(ONE + "/{name}.{extension}", auth=ANYONE, summary="Export its standings or results")
def sheet(
    request: HttpRequest,
    slug: str,
    name: Literal["standings", "results"],
    extension: Literal["csv", "json"],
    held: bool = False,
) -> HttpResponse:
    """Organisers and assistants also get real names, ids, hashes, upload times and faults."""
    return exports.sheet(
        TournamentReport(find_tournament(slug), request.user, held=held), name, extension
    )
