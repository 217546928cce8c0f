from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from tournaments.members.models import Change, RosterEntry
from tournaments.spaces import rules

PAGE_SIZE = 100


@never_cache
@rules.SEE_MARKS.page
def changes(request: HttpRequest) -> HttpResponse:
    kind = request.GET.get("kind", "")
    rows = Change.objects.select_related("actor", "player")
    rows = rows.filter(kind=kind) if kind in Change.Kind.values else rows
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    entries = RosterEntry.of_each(change.player for change in page if change.player)
    context = {
        "page": page,
        "lines": [(change, entries.get(change.player_id or 0)) for change in page],
        "kinds": Change.Kind.choices,
        "kind": kind,
    }
    return render(request, "members/log.html", context)
