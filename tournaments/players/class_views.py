"""Staff's pages for class lists."""

from dataclasses import replace

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.players import password_links
from tournaments.players.authentication import staff_required
from tournaments.players.importing.columns import words
from tournaments.players.importing.enrolment import OutdatedPreview, enrol
from tournaments.players.importing.forms import ImportForm, LayoutForm
from tournaments.players.importing.preview import Preview
from tournaments.players.link_views import site_address
from tournaments.players.models import ClassList, PasswordLink, Player
from tournaments.web.spreadsheets import csv_response


@never_cache
@staff_required
def class_lists(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        form = ImportForm(request.POST, request.FILES)
        if form.is_valid():
            return _show(request, form.cleaned_data["file"])
    else:
        form = ImportForm(initial={"name": request.GET.get("name")})
    classes = ClassList.objects.annotate(size=Count("players")).order_by("name")
    return render(request, "players/class_lists.html", {"classes": classes, "form": form})


def _show(request: HttpRequest, preview: Preview, layout: LayoutForm | None = None) -> HttpResponse:
    context = {
        "preview": preview,
        "previewed": preview.sealed,
        "layout": layout or LayoutForm(preview),
        "form": ImportForm(initial={"name": preview.class_name}),
    }
    return render(request, "players/preview.html", context)


@never_cache
@require_POST
@staff_required
def confirm_import(request: HttpRequest) -> HttpResponse:
    """Import what was previewed. If the organiser chose otherwise, preview that instead."""
    try:
        preview, fingerprint = Preview.unseal(request.POST.get("previewed", ""))
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("class-lists")
    if "header" in request.POST:
        form = LayoutForm(preview, request.POST)
        if not form.is_valid():
            return _show(request, replace(preview, layout=form.with_ticked_rows()), form)
        if (layout := form.layout()) != preview.layout:
            if "update" not in request.POST:
                messages.warning(request, "Check the preview with your changes, and then import.")
            return _show(request, replace(preview, layout=layout))
    if "update" in request.POST or not preview.roster.people:
        return _show(request, preview)
    try:
        class_list, plan = enrol(preview.class_name, preview.roster.people, fingerprint)
    except OutdatedPreview:
        messages.warning(
            request,
            "Since the preview, someone signed up or this list was imported, so nothing was "
            "changed. Check this new preview.",
        )
        return _show(request, preview)
    messages.success(request, f"Imported: {len(plan.new):,} new, {len(plan.existing):,} existing.")
    return redirect(class_list)


def _members(class_list: ClassList) -> list[tuple[Player, PasswordLink | None]]:
    players = class_list.players.select_related("password_link")
    in_order = sorted(players, key=lambda player: words(player.real_name or player.username))
    return [(player, password_links.working_link(player)) for player in in_order]


@never_cache
@staff_required
def class_page(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    members = _members(class_list)
    locked_out = [player for player, _ in members if password_links.is_locked_out(player)]
    if request.method == "POST":
        password_links.issue_links(locked_out)
        messages.success(request, "Everyone who has no password now has a link.")
        return redirect(class_list)
    context = {
        "class": class_list,
        "members": members,
        "links": sum(link is not None for _, link in members),
        "locked_out": len(locked_out),
        "days": password_links.LIFETIME.days,
    }
    return render(request, "players/class.html", context)


@never_cache
@staff_required
def slips(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    links = [link for _, link in _members(class_list) if link]
    context = {"class": class_list, "links": links, "site": site_address(request)}
    return render(request, "players/slips.html", context)


@never_cache
@staff_required
def class_csv(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    site = site_address(request)
    return csv_response(
        f"{slugify(class_list.name, allow_unicode=True) or 'class'}.csv",
        ["Name", "Student ID", "Username", "Password link", "Link expires"],
        (
            [
                player.real_name,
                player.student_id,
                player.username,
                link and site + link.get_absolute_url(),
                link and link.expires_at,
            ]
            for player, link in _members(class_list)
        ),
    )
