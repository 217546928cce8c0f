"""A player's notices, and their choice of mail."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.notices import inbox, subscribing
from tournaments.notices.models import Kind, Subscription
from tournaments.players.authentication import signed_in_player
from tournaments.players.mail import require_mail
from tournaments.web.api_paging import LARGEST_ID

NEWEST = 100


class ReadForm(forms.Form):
    up_to = forms.IntegerField(min_value=0, max_value=LARGEST_ID)


class MailForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label="Mail me when", choices=Kind, widget=forms.CheckboxSelectMultiple, required=False
    )


@never_cache
@login_required
def notices(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    if (form := ReadForm(request.POST)).is_valid():
        inbox.mark_read(player, form.cleaned_data["up_to"])
        return redirect("notices")
    newest = inbox.notices_of(player).select_related("space")[:NEWEST]
    return render(request, "notices/notices.html", {"notices": newest})


@require_POST
@login_required
def open_notice(request: HttpRequest, notice_id: int) -> HttpResponse:
    own = inbox.notices_of(signed_in_player(request)).filter(pk=notice_id)
    if notice := own.first():
        own.update(is_read=True)
        return redirect(notice.path)
    return redirect("notices")  # it was withdrawn meanwhile


@never_cache
@login_required
def choose_mail(request: HttpRequest) -> HttpResponse:
    require_mail()
    player = signed_in_player(request)
    offered, own = subscribing.offered_address(player), subscribing.own_address(player)
    data = request.POST if request.method == "POST" else None
    form = MailForm(data, initial={"kinds": subscribing.kinds_of(player)})
    if not form.is_valid():
        return render(request, "notices/mail.html", {"form": form, "address": offered, "own": own})
    kinds = form.cleaned_data["kinds"]
    subscribing.choose(player, kinds)
    if kinds and offered and not own:
        try:
            subscribing.ask_to_confirm(request, player)
        except ValidationError as error:
            messages.error(request, error.message)
        else:
            messages.success(request, f"Open the link that is on its way to {offered}.")
    else:
        messages.success(request, "Your choice is saved.")
    return redirect("choose-mail")


@never_cache
@login_required
def confirm_mail(request: HttpRequest, code: str) -> HttpResponse:
    player = signed_in_player(request)
    if not subscribing.is_good_code(player, code):
        return render(request, "notices/dead_link.html", status=404)
    if request.method != "POST":
        context = {"address": subscribing.offered_address(player)}
        return render(request, "notices/confirm.html", context)
    subscribing.confirm(player)
    messages.success(request, "Your address is confirmed.")
    return redirect("choose-mail")


@never_cache
def stop_mail(request: HttpRequest, code: str) -> HttpResponse:
    """Stop the mail with no sign-in. Only the button does, as a mail scanner opens links too."""
    subscription = get_object_or_404(Subscription, stop_code=code)
    if request.method == "POST":
        Subscription.objects.filter(pk=subscription.pk).update(kinds=[])
        return redirect(request.path)
    return render(request, "notices/stop.html", {"is_stopped": not subscription.kinds})
