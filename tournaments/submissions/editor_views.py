from collections.abc import Mapping

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from arena_game import GAMES
from engine.languages import Language
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.submissions import editing
from tournaments.submissions.forms import EditorForm
from tournaments.submissions.lookups import find_version
from tournaments.submissions.uploads import submit
from tournaments.submissions.views import verdict_context


@rules.TAKE_PART.page
@never_cache  # or Back could show one player's code to the next at the same computer
def from_starter(request: HttpRequest) -> HttpResponse:
    on_offer = {language.slug: language for language in editing.languages_on_offer()}
    default = "python" if "python" in on_offer else next(iter(on_offer), "")
    language = on_offer.get(request.GET.get("language", default))
    if language is None:
        raise Http404("That language is not installed on this arena.")
    initial = {**request.GET.dict(), "code": editing.starter_code(language.slug)}
    context = {"languages": on_offer.values(), "origin": language.slug}
    return _editor(request, language, initial, context)


@rules.TAKE_PART.page
@never_cache
def from_version(
    request: HttpRequest, game: str, owner: str, name: str, number: int
) -> HttpResponse:
    version = find_version(game, owner, name, number)
    if not version.bot.is_managed_by(request.user):
        raise PermissionDenied("Only a bot's owner can edit it.")
    if not version.editable:
        messages.error(request, "The editor opens only a version that is one small file.")
        return redirect(version)
    program = version.source.unpacked()
    initial = {"game": game, "name": version.bot.name, "code": editing.code_of(program)}
    context = {**verdict_context(version), "origin": version.pk}
    return _editor(request, program.definition, initial, context, version.bot.is_reference)


def _editor(
    request: HttpRequest,
    language: Language,
    initial: dict[str, str],
    context: Mapping[str, object],
    as_reference: bool = False,
) -> HttpResponse:
    form = EditorForm(language, request.POST or None, initial=initial)
    if form.is_valid():
        fields, player = form.cleaned_data, signed_in_player(request)
        try:
            version = submit(
                player, fields["game"], fields["name"], fields["code"], as_reference=as_reference
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            bot = version.bot
            return redirect("edit-version", bot.game, bot.shown_owner, bot.name, version.number)
    context = {**context, "form": form, "language": language, "in_editor": True}
    context["game_asked"] = initial.get("game") in GAMES
    return render(request, "submissions/editor.html", context)
