"""The organiser's pages of all teams, and a member's page of their own."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.members import people
from tournaments.members.teams import changing, forming, listing
from tournaments.members.teams.forms import CodeForm, NameForm, RulesForm, TeamForm
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player
from tournaments.players.sight import EVERYTHING, seeing
from tournaments.spaces import rules
from tournaments.spaces.models import Role
from tournaments.teams.models import TeamRules
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

AT_THE_END = (
    "Its bots are retired: they leave the ladders, and the tournaments that have not started. "
    "Results and marks stay."
)


@never_cache
@rules.SEE_MARKS.page
def teams(request: HttpRequest) -> HttpResponse:
    form = TeamForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        rules.MANAGE_MEMBERS.require(request.user)
    if form.is_valid():
        try:
            team = changing.make_team(**form.cleaned_data, by=signed_in_player(request))
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, f"The team {team} is made.")
            return redirect("teams")
    described = listing.describe(*listing.all_teams())
    placed = {entry.player for one in described for entry in one.members}
    members = [one for one in people.everyone(request.user) if one.role == Role.MEMBER]
    context = {
        "teams": described,
        "alone": [one.entry for one in members if one.player not in placed],
        "form": form,
        "team_rules": TeamRules.current(),
    }
    return render(request, "members/teams.html", context)


@never_cache
@rules.MANAGE_MEMBERS.page
def team(request: HttpRequest, name: str) -> HttpResponse:
    [described] = listing.describe(listing.find_team(name))
    initial = {"name": described.team.name, "players": " ".join(described.usernames)}
    form = TeamForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            by = signed_in_player(request)
            changing.change_team(listing.find_team(name), **form.cleaned_data, by=by)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, "The changes are saved.")
            return redirect("teams")
    return render(request, "members/team.html", {"described": described, "form": form})


@rules.MANAGE_MEMBERS.page
@require_POST
def remove(request: HttpRequest, name: str) -> HttpResponse:
    team = listing.all_teams().filter(owner__team_name__iexact=name).first()
    if team is None:
        messages.info(request, "There is no such team.")
        return redirect("teams")
    if page := ask_first(
        request,
        question=f"Remove the team {team}?",
        consequence=f"Its members are then on their own. {AT_THE_END}",
        button="Remove the team",
        back=team.get_absolute_url(),
    ):
        return page
    with telling_refusals(request):
        changing.change_team(team, players=[], by=signed_in_player(request))
        messages.success(request, f"The team {team} is removed.")
    return redirect("teams")


@rules.MANAGE_MEMBERS.page
def team_rules(request: HttpRequest) -> HttpResponse:
    form = RulesForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        forming.set_rules(form.instance, by=signed_in_player(request))
        messages.success(request, "The changes are saved.")
        return redirect("teams")
    return render(request, "members/team_rules.html", {"form": form})


@never_cache
@rules.TAKE_PART.page
@seeing(EVERYTHING)  # a team that they join now would still be under its alias
def own_team(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    name_form = NameForm(request.POST if "name" in request.POST else None)
    code_form = CodeForm(request.POST if "code" in request.POST else None)
    form = name_form if name_form.is_bound else code_form
    if form.is_valid():
        if page := _ask_before_retiring(request, player):
            return page
        act = forming.form_team if form is name_form else forming.join
        try:
            team = act(player, *form.cleaned_data.values())
        except ValidationError as refusal:
            if listing.own_team(player) is None:
                form.add_error(None, refusal)
            else:  # from another tab, so the page no longer has the form
                messages.error(request, " ".join(refusal.messages))
        else:
            messages.success(request, f"You are in the team {team}.")
            return redirect("own-team")
    own = listing.own_team(player)
    context = {
        "described": listing.describe(own)[0] if own else None,
        "team_rules": TeamRules.current(),
        "name_form": name_form,
        "code_form": code_form,
    }
    return render(request, "members/own_team.html", context)


def _ask_before_retiring(request: HttpRequest, player: Player) -> HttpResponse | None:
    if not (bots := player.bots.in_use().order_by("game", "name")):
        return None
    return ask_first(
        request,
        question="Retire your own bots?",
        consequence=f"In a team, only the team's bots play. These are retired: "
        f"{', '.join(map(str, bots))}. You keep their source, and can upload it for the team.",
        button="Retire them, and go on",
        back=reverse("own-team"),
    )


@rules.TAKE_PART.page
@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    if team := listing.own_team(player):
        rest = f"You are its last member. {AT_THE_END}" if team.members.count() == 1 else ""
        if page := ask_first(
            request,
            question=f"Leave the team {team}?",
            consequence=f"Its bots stay with it, and you can no longer read their source. {rest}",
            button="Leave the team",
            back=reverse("own-team"),
        ):
            return page
        with telling_refusals(request):
            forming.leave(player)
            messages.success(request, "You have left the team.")
    return redirect("own-team")
