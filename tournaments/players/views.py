from allauth.account import views as allauth
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.players.authentication import signed_in_player
from tournaments.players.forms import ChangePasswordForm
from tournaments.players.models import Token


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["label"]


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    if not signed_in_player(request).has_usable_password():  # staff can take one away
        return render(request, "players/no_password.html")
    view = allauth.PasswordChangeView.as_view(form_class=ChangePasswordForm)
    response: HttpResponse = view(request)
    return response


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
    get_object_or_404(signed_in_player(request).tokens, pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("tokens")
