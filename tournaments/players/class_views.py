"""Staff's pages for class lists."""

from django import forms
from django.contrib import messages
from django.core import signing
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
from tournaments.players.importing.plan import make_plan
from tournaments.players.importing.roster import Person, Roster, read_roster
from tournaments.players.importing.sheets import MOST_BYTES, MOST_PLAYERS
from tournaments.players.link_views import site_address
from tournaments.players.models import ClassList, PasswordLink, Player
from tournaments.players.names import LONGEST_CLASS_NAME
from tournaments.spreadsheets import csv_response

PREVIEW_SALT = "class list preview"


class ImportForm(forms.Form):
    name = forms.CharField(
        label="Class name",
        max_length=LONGEST_CLASS_NAME,
        help_text="Use the name of an existing class to add to it.",
        widget=forms.TextInput(attrs={"list": "class-names", "autocomplete": "off"}),
    )
    file = forms.FileField(
        label="Class list",
        help_text=f"xlsx or CSV. Up to {MOST_PLAYERS:,} players and {MOST_BYTES >> 20} MB.",
        widget=forms.FileInput(attrs={"accept": ".xlsx,.csv,.tsv,.txt"}),
    )

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        existing = ClassList.objects.filter(name__iexact=name).first()
        return existing.name if existing else name

    def clean_file(self) -> Roster:
        return read_roster(self.cleaned_data["file"].read(MOST_BYTES + 1))


@never_cache
@staff_required
def class_lists(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        form = ImportForm(request.POST, request.FILES)
        if form.is_valid():
            roster = form.cleaned_data["file"]
            return _preview(request, form.cleaned_data["name"], roster.people, roster)
    else:
        form = ImportForm(initial={"name": request.GET.get("name")})
    classes = ClassList.objects.annotate(size=Count("players")).order_by("name")
    return render(request, "players/class_lists.html", {"classes": classes, "form": form})


def _preview(
    request: HttpRequest, name: str, people: list[Person], roster: Roster | None = None
) -> HttpResponse:
    plan = make_plan(name, people)
    form = ImportForm(initial={"name": name})
    context: dict[str, object] = {"plan": plan, "roster": roster, "form": form}
    if not plan.wrong:
        # The page carries the rows, so that the arena keeps nothing of a list that is not imported.
        agreed = [name, [person.identity for person in people], plan.fingerprint]
        context["previewed"] = signing.dumps(agreed, salt=PREVIEW_SALT, compress=True)
    return render(request, "players/preview.html", context)


@never_cache
@require_POST
@staff_required
def confirm_import(request: HttpRequest) -> HttpResponse:
    try:
        name, rows, previewed = signing.loads(request.POST.get("previewed", ""), salt=PREVIEW_SALT)
    except signing.BadSignature:
        messages.error(request, "That preview is damaged. Choose the file again.")
        return redirect("class-lists")
    people = [Person(*row) for row in rows]
    try:
        class_list, plan = enrol(name, people, previewed)
    except OutdatedPreview:
        messages.warning(
            request,
            "Since the preview, someone signed up or this list was imported, so nothing was "
            "changed. Check this new preview.",
        )
        return _preview(request, name, people)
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
