"""The pages of a space's announcements and rules."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.notices import announcing
from tournaments.notices.announcing import AnnouncementForm, RulesForm
from tournaments.notices.models import Announcement
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first

ON_A_PAGE = 20


def announcements(request: HttpRequest) -> HttpResponse:
    page = Paginator(Announcement.objects.all(), ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "notices/announcements.html", {"page": page})


def announcement(request: HttpRequest, announcement_id: int) -> HttpResponse:
    found = get_object_or_404(Announcement, pk=announcement_id)
    return render(request, "notices/announcement_page.html", {"announcement": found})


@rules.SET_UP.page
def write_announcement(request: HttpRequest, announcement_id: int | None = None) -> HttpResponse:
    old = None if announcement_id is None else get_object_or_404(Announcement, pk=announcement_id)
    form = AnnouncementForm(request.POST or None, instance=old)
    if form.is_valid() and "preview" not in request.POST:
        try:
            announcing.publish(form, signed_in_player(request))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "It is saved." if old else "The members have been told.")
            return redirect("home")
    return render(request, "notices/write_announcement.html", {"form": form, "old": old})


@require_POST
@rules.SET_UP.page
def delete_announcement(request: HttpRequest, announcement_id: int) -> HttpResponse:
    if found := Announcement.objects.filter(pk=announcement_id).first():
        if page := ask_first(
            request,
            question=f"Delete the announcement “{found}”?",
            consequence="Its notices go too. Mail that was sent cannot be taken back.",
            button="Delete",
            back=reverse("home"),
        ):
            return page
        found.delete()
    messages.success(request, "The announcement is deleted.")
    return redirect("home")


@rules.SET_UP.page
def write_rules(request: HttpRequest) -> HttpResponse:
    form = RulesForm(request.POST or None, initial={"text": announcing.rules_text()})
    if form.is_valid() and "preview" not in request.POST:
        announcing.set_rules(form)
        messages.success(request, "The rules are saved.")
        return redirect("home")
    return render(request, "notices/write_rules.html", {"form": form})
