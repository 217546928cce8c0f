from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.organising import changing, erasing, exporting, making, watch_links
from tournaments.organising.forms import EraseForm, NameForm, NewSpaceForm, SettingsForm
from tournaments.organising.listing import visible_spaces
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import NAME_TAKEN
from tournaments.players.password_links import issue_links
from tournaments.spaces import rules
from tournaments.spaces.current import current_space
from tournaments.spaces.models import Membership
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

ARCHIVING = (
    "Its pages stay, but nothing can be uploaded, played or changed. "
    "Ladder matches and challenges that have not ended are cancelled. You can open it again."
)


def space_list(request: HttpRequest) -> HttpResponse:
    roles = dict(
        Membership.objects.filter(player=request.user.pk or 0).values_list("space", "role")
    )
    rows = [(space, roles.get(space.pk)) for space in visible_spaces(request.user)]
    rows.sort(key=lambda row: (row[0].is_archived, not row[1]))
    return render(request, "organising/list.html", {"rows": rows})


def to_home(request: HttpRequest, slug: str) -> HttpResponse:
    """Add the last slash to a space's address."""
    return redirect(f"/spaces/{slug}/")


@rules.RUN_SERVER.page
def new(request: HttpRequest) -> HttpResponse:
    form = NewSpaceForm(request.POST or None)
    if form.is_valid():
        organiser, is_new = form.cleaned_data["organiser"], form.cleaned_data["new_account"]
        try:
            with transaction.atomic():
                if is_new:
                    organiser.save()
                    issue_links([organiser])
                space = making.make(form.instance, organiser)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        except IntegrityError:  # someone took the name after the form had checked it
            form.add_error("organiser", NAME_TAKEN)
        else:
            messages.success(request, f"{space} is ready, with {organiser} as its organiser.")
            return redirect(space.reverse("password-link", organiser.pk) if is_new else space)
    return render(request, "organising/new.html", {"form": form})


@rules.SET_UP.page
def settings(request: HttpRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, current_space(), signed_in_player(request))
    if form.is_valid():
        with telling_refusals(request):
            changing.change(form)
            messages.success(request, "The settings are saved.")
        return redirect("settings")
    context = {"form": form, "watch_link": watch_links.address(request)}
    return render(request, "organising/settings.html", context)


@rules.SET_UP.page
@require_POST
def archive(request: HttpRequest) -> HttpResponse:
    question, back = f"Archive {current_space()}?", reverse("settings")
    if page := ask_first(
        request, question=question, consequence=ARCHIVING, button="Archive it", back=back
    ):
        return page
    with telling_refusals(request):
        changing.archive()
    return redirect(back)


@rules.SET_UP.page
@require_POST
def reopen(request: HttpRequest) -> HttpResponse:
    with telling_refusals(request):
        changing.reopen()
    return redirect("settings")


@rules.SET_UP.page
def copy(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST or None)
    if form.is_valid():
        try:
            space = making.copy(form.instance.slug, form.instance.name, signed_in_player(request))
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, f"{space} is ready. Its tournaments have no dates yet.")
            return redirect(space)
    return render(request, "organising/copy.html", {"form": form})


@rules.SET_UP.page
def export(request: HttpRequest) -> StreamingHttpResponse:
    return exporting.download(signed_in_player(request))


@rules.SET_UP.page
def erase(request: HttpRequest) -> HttpResponse:
    space = current_space()
    form = EraseForm(request.POST or None, space)
    with telling_refusals(request):
        if reason := erasing.why_not_erasable(space):
            raise ValidationError(reason)
        if not form.is_valid():
            return render(request, "organising/erase.html", {"form": form})
        erasing.erase()
        messages.success(request, f"{space} is erased.")
        return redirect("spaces")
    return redirect("settings")
