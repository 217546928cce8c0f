"""The pages for class lists."""

from copy import copy
from dataclasses import replace

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Count, ProtectedError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.members import custody, log, people
from tournaments.members.forms import ClassForm
from tournaments.members.importing.enrolment import OutdatedPreview, enrol
from tournaments.members.importing.forms import ImportForm, LayoutForm
from tournaments.members.importing.preview import Preview
from tournaments.members.models import ClassList, Invitation
from tournaments.members.models.roster import CLASS_NAME_TAKEN
from tournaments.players import password_links
from tournaments.players.authentication import signed_in_player
from tournaments.players.link_views import site_address
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first
from tournaments.web.spreadsheets import csv_response


@never_cache
@rules.SEE_MARKS.page
def class_lists(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        rules.MANAGE_MEMBERS.require(request.user)
        form = ImportForm(request.POST, request.FILES)
        if form.is_valid():
            return _show(request, form.cleaned_data["file"])
    else:
        form = ImportForm(initial={"name": request.GET.get("name")})
    classes = ClassList.objects.annotate(size=Count("players")).order_by("name")
    return render(request, "members/class_lists.html", {"classes": classes, "form": form})


def _show(request: HttpRequest, preview: Preview, layout: LayoutForm | None = None) -> HttpResponse:
    context = {
        "preview": preview,
        "previewed": preview.sealed,
        "layout": layout or LayoutForm(preview),
        "form": ImportForm(initial={"name": preview.class_name}),
    }
    return render(request, "members/preview.html", context)


@never_cache
@require_POST
@rules.MANAGE_MEMBERS.page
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
        class_list, plan = enrol(
            preview.class_name, preview.roster.people, fingerprint, signed_in_player(request)
        )
    except OutdatedPreview:
        messages.warning(
            request,
            "Since the preview, someone signed up or this list was imported, so nothing was "
            "changed. Check this new preview.",
        )
        return _show(request, preview)
    except ValidationError as refusal:
        messages.error(request, f"{' '.join(refusal.messages)} Nothing was imported.")
        return _show(request, preview)
    messages.success(request, f"Imported: {len(plan.new):,} new, {len(plan.existing):,} existing.")
    return redirect(class_list)


@never_cache
@rules.SEE_MARKS.page
def class_page(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    members = people.in_class(class_list, request.user)
    locked_out = [person for person in members if person.needs_link]
    if request.method == "POST":
        rules.MANAGE_MEMBERS.require(request.user)
        _give_links(locked_out, signed_in_player(request))
        messages.success(request, "The new links are made.")
        return redirect(class_list)
    context = {
        "class": class_list,
        "members": members,
        "links": sum(person.link is not None for person in members),
        "locked_out": len(locked_out),
        "days": password_links.LIFETIME.days,
    }
    return render(request, "members/class.html", context)


@transaction.atomic
def _give_links(locked_out: list[people.Person], by: Player) -> None:
    custody.lock_accounts(person.player for person in locked_out)
    custody.issue_links([person.player for person in locked_out if person.has_joined], by)
    waiting = [person.player for person in locked_out if not person.has_joined]
    Invitation.objects.filter(player__in=waiting).update(
        expires_at=timezone.now() + password_links.LIFETIME
    )


@rules.MANAGE_MEMBERS.page
def edit(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    entries = [person.entry for person in people.in_class(class_list, request.user)]
    data = request.POST if request.method == "POST" else None
    form = ClassForm(entries, data, instance=copy(class_list))
    if form.is_valid():
        leaving = [one.player for one in entries if one.player_id in form.cleaned_data["leaving"]]
        try:
            _change(form.instance, leaving, signed_in_player(request))
            return redirect(class_list)
        except IntegrityError:  # another class took the name in this very moment
            form.add_error("name", CLASS_NAME_TAKEN)
    return render(request, "members/edit_class.html", {"class": class_list, "form": form})


@transaction.atomic
def _change(class_list: ClassList, leaving: list[Player], by: Player) -> None:
    ClassList.objects.filter(pk=class_list.pk).update(name=class_list.name)
    class_list.players.remove(*leaving)
    for player in leaving:
        log.record(log.PEOPLE, f"Taken out of the class {class_list}.", by=by, about=player)


@require_POST
@rules.MANAGE_MEMBERS.page
def delete(request: HttpRequest, class_id: int) -> HttpResponse:
    if class_list := ClassList.objects.filter(pk=class_id).first():
        if page := ask_first(
            request,
            question=f"Delete the class {class_list}?",
            consequence="Its players stay members, and keep their bots and their marks.",
            button="Delete the class",
            back=class_list.get_absolute_url(),
        ):
            return page
        try:
            with transaction.atomic():
                class_list.delete()
                text = f"Deleted the class {class_list}."
                log.record(log.PEOPLE, text, by=signed_in_player(request))
        except ProtectedError:
            messages.error(request, "It is entered in a tournament. Remove it from that first.")
            return redirect(class_list)
    messages.success(request, "The class is deleted.")
    return redirect("class-lists")


@never_cache
@rules.MANAGE_MEMBERS.page
def slips(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    with_links = [person for person in people.in_class(class_list, request.user) if person.link]
    context = {"class": class_list, "people": with_links, "site": site_address(request)}
    return render(request, "members/slips.html", context)


@never_cache
@rules.SEE_MARKS.page
def class_csv(request: HttpRequest, class_id: int) -> HttpResponse:
    class_list = get_object_or_404(ClassList, pk=class_id)
    site = site_address(request)
    return csv_response(
        f"{slugify(class_list.name, allow_unicode=True) or 'class'}.csv",
        ["Name", "Student ID", "Username", "Password link", "Link expires", "Email", "Group"],
        (
            [
                person.entry.real_name,
                person.entry.student_id,
                person.entry.username,
                person.link and site + person.link.get_absolute_url(),
                person.link and person.link.expires_at,
                person.entry.email,
                person.entry.team,
            ]
            for person in people.in_class(class_list, request.user)
        ),
    )
