from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tournaments.jobs.models import Host
from tournaments.jobs.toolchains import offers
from tournaments.players.authentication import signed_in_player
from tournaments.submissions import sources
from tournaments.submissions.forms import UploadForm
from tournaments.submissions.lookups import find_version, require_open
from tournaments.submissions.models import VersionStatus
from tournaments.submissions.uploads import submit


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None, initial=request.GET.dict())
    if form.is_valid():
        fields = form.cleaned_data
        player = signed_in_player(request)
        try:
            return redirect(submit(player, fields["game"], fields["name"], fields["file"]))
        except ValidationError as error:
            form.add_error(None, error.messages)
    return render(request, "submissions/upload.html", {"form": form, "offers": offers()})


@login_required
def version(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    context = {
        "version": version,
        "submission": version.submissions.latest("pk"),
        "active": version.bot.versions.filter(status=VersionStatus.ACTIVE).first(),
        "hosts_without_sandbox": Host.objects.without_sandbox(),
        "listing": sources.listing(version),
    }
    return render(request, "submissions/version.html", context)


@login_required
def source(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    return sources.download(version)
