"""A version's files, to download."""

from django.http import Http404, HttpResponse

from tournaments.submissions.models import Version, VersionStatus
from tournaments.web.downloads import saved_as


def download(version: Version) -> HttpResponse:
    if version.status == VersionStatus.DELETED:
        raise Http404(f"The source of {version} was deleted.")
    filename = f"{version.bot.name}-v{version.number}.zip"
    return HttpResponse(
        bytes(version.source.archive),
        content_type="application/zip",
        headers=saved_as(filename),
    )
