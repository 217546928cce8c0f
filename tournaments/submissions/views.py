from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from engine.programs import Program
from tournaments.games.known import known_game
from tournaments.jobs.models import Host, JobStatus
from tournaments.jobs.toolchains import offers
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.spaces.polling import polled
from tournaments.submissions import hooks, sources
from tournaments.submissions.checks import check_limits
from tournaments.submissions.forms import UploadForm
from tournaments.submissions.listing import listing
from tournaments.submissions.lookups import find_version, require_open
from tournaments.submissions.models import Submission, Version, VersionStatus
from tournaments.submissions.uploads import submit


@rules.TAKE_PART.page
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(
        request.POST or None,
        request.FILES or None,
        initial=request.GET.dict(),
        is_organiser=rules.SET_UP.allows(request.user),
    )
    if form.is_valid():
        fields = form.cleaned_data
        sent = signed_in_player(request), fields["game"], fields["name"], fields["file"]
        try:
            return redirect(submit(*sent, as_reference=fields.get("reference", False)))
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "submissions/upload.html", {"form": form, "offers": offers()})


@login_required
def version(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    context = verdict_context(version) | {"is_own": version.bot.is_managed_by(request.user)}
    if version.status != VersionStatus.DELETED:
        packed = bytes(version.source.archive)
        first = request.GET.get("file", Program.entry_of(packed))
        files = listing(packed, version.language, first)
        if files[0].path != first:
            raise Http404(f"{version} has no such file.")
        context |= {"files": files, "entry": version.entry}
    return render(request, "submissions/version.html", context)


@login_required
@polled(shared=False)
def verdict(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    """The part of a page that is polled during a check."""
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    context = {**verdict_context(version), "in_editor": "in_editor" in request.GET}
    return render(request, "submissions/verdict.html", context)


def verdict_context(version: Version) -> dict[str, object]:
    own = Submission.objects.filter(version__bot__owner=version.bot.owner_id)
    running = own.filter(status=JobStatus.RUNNING).exclude(version=version)
    statuses = set(version.submissions.values_list("status", flat=True))
    return {
        "version": version,
        "is_parked": statuses - {JobStatus.DONE} == {JobStatus.PARKED},
        "game": known_game(version.bot.game),
        "is_disqualified": hooks.is_disqualified(version),
        "ahead": running.select_related("version__bot__owner").first(),
        "limits": check_limits(version.bot),
        "active": version.bot.versions.filter(status=VersionStatus.ACTIVE).first(),
        "hosts_without_sandbox": Host.objects.without_sandbox(),
    }


@login_required
def source(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    return sources.download(version)
