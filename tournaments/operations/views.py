import shutil
from collections import Counter

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from redis import RedisError

from tournaments.games import comparing
from tournaments.games.models import KnownGame, PageFailure
from tournaments.jobs.models import Host, JobStatus
from tournaments.jobs.outcomes import done_lately
from tournaments.jobs.routing import WorkingHosts
from tournaments.operations.backlog import backlogs, retry_parked, running, troubles
from tournaments.operations.metrics import ArenaMetrics
from tournaments.players.models import Token
from tournaments.spaces import rules
from tournaments.spaces.current import everywhere

LOW_DISK_BYTES = 500 * 2**20


class RetryForm(forms.Form):
    model = forms.CharField(required=False, empty_value=None)
    job = forms.IntegerField(required=False)


@rules.RUN_SERVER.page
@never_cache
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "operations/status.html", _status())


@everywhere()
def _status() -> dict[str, object]:
    working_hosts = WorkingHosts()
    try:
        minutes = done_lately()
    except RedisError:
        minutes = []
    last_minute, last_hour = sum(minutes[1:2], Counter[str]()), sum(minutes, Counter[str]())
    queues = backlogs(working_hosts)
    free = shutil.disk_usage(settings.DATA_FOLDER.path).free
    known = list(KnownGame.objects.order_by("slug"))
    differences = {host: comparing.differences(host.games, known) for host in working_hosts.hosts}
    return {
        "differences": [(host, found) for host, found in differences.items() if found],
        "cure_for_differences": comparing.CURE,
        "page_failures": PageFailure.objects.order_by("-pk"),
        "hosts": Host.objects.order_by("name", "-reported_at"),
        "nobody_works": not working_hosts.hosts,
        "redis_is_down": not minutes,
        "queues": [(each, last_minute[each.queue], last_hour[each.queue]) for each in queues],
        "troubles": troubles(working_hosts),
        "running": sorted(running().items(), key=lambda pair: pair[0] or ""),
        "parked": sum(each.jobs[JobStatus.PARKED] for each in queues),
        "free_bytes": free,
        "disk_is_low": free < LOW_DISK_BYTES,
        "retention_days": settings.RETENTION_DAYS,
        "retention_mb": settings.RETENTION_MB,
    }


@rules.RUN_SERVER.page
@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    form = RetryForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    if count := retry_parked(form.cleaned_data["model"], form.cleaned_data["job"]):
        messages.success(request, f"{count:,} job{'s' * (count > 1)} will be tried again.")
    else:
        messages.info(request, "That was no longer parked.")
    return redirect("operations")


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """The metrics page. It never redirects to the sign-in page, which Prometheus cannot use."""
    if rules.RUN_SERVER.allows(request.user) or _bears_a_token(request):
        with everywhere():
            return HttpResponse(generate_latest(ArenaMetrics()), CONTENT_TYPE_PLAIN_0_0_4)
    advice = "This is for staff, and for a bearer of ARENA_METRICS_TOKEN.\n"
    if request.user.is_authenticated:
        return HttpResponse(advice, "text/plain", status=403)
    return HttpResponse(advice, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})


def _bears_a_token(request: HttpRequest) -> bool:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        return False
    if constant_time_compare(token, settings.METRICS_TOKEN):
        return True
    holder = Token.objects.holder(token)
    return bool(holder and rules.RUN_SERVER.allows(holder))
