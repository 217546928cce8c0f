from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from tournaments.ladders import lifecycle
from tournaments.ladders.forms import CloseForm, LadderForm
from tournaments.ladders.leaderboard import find_ladder
from tournaments.ladders.outlook import Outlook
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

BUTTONS = {"pause": lifecycle.pause_ladder, "resume": lifecycle.resume_ladder}


@rules.SET_UP.page
def new(request: HttpRequest) -> HttpResponse:
    form = LadderForm(request.POST or None, initial={"game": request.GET.get("game", "")})
    if form.is_valid():
        try:
            lifecycle.open_ladder(form.instance)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            return redirect(form.instance)
    return render(request, "ladders/new.html", {"form": form})


@rules.SET_UP.page
@require_POST
def press(request: HttpRequest, slug: str, button: str) -> HttpResponse:
    ladder = find_ladder(slug)
    with telling_refusals(request):
        BUTTONS[button](ladder)
    return redirect(ladder)


@rules.SET_UP.page
def close(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    form = CloseForm(request.POST or None)
    if form.is_valid():
        with telling_refusals(request):
            lifecycle.close_ladder(ladder, form.cleaned_data["games"])
        return redirect(ladder)
    context: dict[str, object] = {"form": form, "ladder": ladder}
    # The page asks again as the number is typed.
    asked = (
        form
        if form.is_bound
        else CloseForm({"games": request.GET.get("games", lifecycle.FINAL_GAMES)})
    )
    if asked.is_valid() and not (ladder.in_final or ladder.why_stopped):
        context["games"] = games = asked.cleaned_data["games"]
        context["likely_seconds"] = Outlook().closing_seconds(ladder, games)
    return render(request, "ladders/close.html", context)


@rules.SET_UP.page
@require_POST
def end_final(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    if ladder.has_final_games_left:
        context = {"ladder": ladder, "table": lifecycle.early_table(ladder)}
        if page := ask_first(
            request,
            question=f"End the final of {ladder} now?",
            consequence=render_to_string("ladders/early_table.txt", context),
            button="End the final",
            back=ladder.get_absolute_url(),
        ):
            return page
    with telling_refusals(request):
        lifecycle.end_final(ladder)
    return redirect(ladder)
