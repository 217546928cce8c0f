from allauth.account import views as allauth
from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tournaments.players.authentication import signed_in_player
from tournaments.players.confirming import has_confirmed
from tournaments.players.forms import ChangePasswordForm, ConfirmedForm, NewPasswordForm
from tournaments.players.identities import may_use_password, signs_on_only
from tournaments.players.models import Player, Token
from tournaments.web.confirming import ask_first


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["label"]


@login_required
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    if not may_use_password(player):
        return render(request, "players/no_password.html")
    if not player.has_usable_password():  # the first admin has none, and staff can take one away
        if player.is_staff:
            return _choose_password(request, player)
        return render(request, "players/no_password.html")
    view = allauth.PasswordChangeView.as_view(form_class=ChangePasswordForm)
    response: HttpResponse = view(request)
    return response


def _choose_password(request: HttpRequest, player: Player) -> HttpResponse:
    if signs_on_only(player) and not has_confirmed(request):
        return render(request, "sign_on/confirm.html", {"form": ConfirmedForm(player)})
    form = NewPasswordForm(player, request.POST or None)
    if not form.is_valid():
        return render(request, "players/first_password.html", {"form": form})
    form.save()
    update_session_auth_hash(request, player)
    messages.success(request, "Your password is set.")
    return redirect("account")


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    form = TokenForm(request.POST or None)
    secret = None
    if form.is_valid():
        # Shown in this response, not after a redirect, so that no cookie or session holds it.
        secret = Token.objects.issue(player, form.cleaned_data["label"])
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": player.tokens.all()}
    return render(request, "players/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    if token := Token.objects.filter(pk=token_id).first():
        if token.player_id != request.user.pk:
            raise Http404
        if page := ask_first(
            request,
            question=f"Revoke the token “{token}”?",
            consequence="Whatever uses it stops working until you give it a new token.",
            button="Revoke",
            back=reverse("tokens"),
        ):
            return page
        token.delete()
    messages.success(request, "The token no longer works.")
    return redirect("tokens")
