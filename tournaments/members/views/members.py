"""The list of a space's members, each one's page, and leaving."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.members import log, people, roles
from tournaments.members.forms import AddMemberForm, MemberForm
from tournaments.members.models import ClassList, RosterEntry
from tournaments.members.teams import changing
from tournaments.members.teams.groups import put_in_groups
from tournaments.players.authentication import signed_in_player
from tournaments.players.link_views import site_address
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space
from tournaments.spaces.models import Space
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

WHAT_HAPPENS_TO_BOTS = (
    "own bots are retired: they leave the ladders, and the tournaments that have not started. "
    "A team keeps its bots while it has a member. Results and marks stay."
)


@never_cache
@rules.SEE_MARKS.page
def members(request: HttpRequest) -> HttpResponse:
    form = AddMemberForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        rules.MANAGE_MEMBERS.require(request.user)
    if form.is_valid():
        player = form.cleaned_data["player"]
        with telling_refusals(request):
            if roles.give_role(player, form.cleaned_data["role"], by=signed_in_player(request)):
                return redirect("member", player.username)
            messages.success(request, f"{player} has the role {form.cleaned_data['role']}.")
        return _to_members(request)
    context = {"people": people.everyone(request.user), "form": form}
    return render(request, "members/members.html", context)


@never_cache
@rules.MANAGE_MEMBERS.page
def member(request: HttpRequest, username: str) -> HttpResponse:
    person = people.find_person(username, request.user)
    initial = {"role": person.role, "classes": ClassList.objects.filter(players=person.player)}
    data = request.POST if request.method == "POST" else None
    form = MemberForm(data, instance=RosterEntry.of(person.player), initial=initial)
    if form.is_valid():
        try:
            _save(person, form, signed_in_player(request))
        except ValidationError as refusal:
            form.add_error("role" if "role" in form.changed_data else None, refusal)
        else:
            messages.success(request, "The changes are saved.")
            return _to_members(request) if person.has_joined else redirect(request.path)
    context = {"person": person, "form": form, "site": site_address(request)}
    return render(request, "members/member.html", context)


@transaction.atomic
def _save(person: people.Person, form: MemberForm, by: Player) -> None:
    player, chosen = person.player, form.cleaned_data
    Player.objects.lock_account(player.pk)
    if "role" in form.changed_data or not person.has_joined:
        roles.give_role(player, chosen["role"], by=by)
    changed = [name for name in form.changed_data if name != "role"]
    if listed := {name: chosen[name] for name in changed if name != "classes"}:
        RosterEntry.objects.update_or_create(player=player, defaults=listed)
    if "classes" in changed:
        player.class_lists.remove(*ClassList.objects.exclude(pk__in=chosen["classes"]))
        player.class_lists.add(*chosen["classes"])
    if "team" in changed and chosen["team"]:
        put_in_groups({player: chosen["team"]}, ClassList.objects.filter(players=player), by=by)
    elif "team" in changed:
        changing.take_out(player, by=by)
    if changed:
        labels = ", ".join(str(form[name].label).lower() for name in changed)
        log.record(log.PEOPLE, f"Changed their {labels}.", by=by, about=player)


@rules.MANAGE_MEMBERS.page
@require_POST
def remove(request: HttpRequest, username: str) -> HttpResponse:
    player = people.known_players().filter(username__iexact=username).first()
    if player is None:
        messages.info(request, "They are not a member.")
        return redirect("members")
    bots = "bots play on." if current_space().is_first else WHAT_HAPPENS_TO_BOTS
    if page := ask_first(
        request,
        question=f"Remove {RosterEntry.of(player)}?",
        consequence=f"They keep their account, and lose their role and classes here. Their {bots}",
        button="Remove",
        back=reverse("member", args=[player.username]),
    ):
        return page
    with telling_refusals(request):
        roles.remove_member(player, by=signed_in_player(request))
        messages.success(request, f"{player} is removed.")
    return _to_members(request)


@rules.TAKE_PART.page
def leave(request: HttpRequest) -> HttpResponse:
    space, player = current_space(), signed_in_player(request)
    if space.is_first:
        raise Http404
    if page := ask_first(
        request,
        question=f"Leave {space}?",
        consequence=f"Your {WHAT_HAPPENS_TO_BOTS} To come back, you need an invitation.",
        button="Leave",
        back=reverse("account"),
    ):
        return page
    with telling_refusals(request):
        roles.remove_member(player, by=player)
        messages.success(request, f"You have left {space}.")
        return redirect(Space(pk=FIRST_SPACE_ID))
    return redirect("members")


def _to_members(request: HttpRequest) -> HttpResponse:
    """Go to the list, unless they have just given up the role that shows it."""
    rules.forget_roles(signed_in_player(request))
    if rules.SEE_MARKS.allows(request.user):
        return redirect("members")
    return redirect("home" if rules.TAKE_PART.allows(request.user) else Space(pk=FIRST_SPACE_ID))
