"""Making and revoking a space's invitation links."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.members.forms import InvitationForm
from tournaments.members.models import Invitation
from tournaments.players.link_views import site_address
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first


@never_cache
@rules.MANAGE_MEMBERS.page
def invitations(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        form.instance.expires_at = timezone.now() + timedelta(days=form.cleaned_data["days"])
        form.save()
        return redirect("invitations")
    context = {
        "form": form,
        "invitations": Invitation.objects.working().filter(player=None),
        "site": site_address(request),
    }
    return render(request, "members/invitations.html", context)


@require_POST
@rules.MANAGE_MEMBERS.page
def revoke(request: HttpRequest, invitation_id: int) -> HttpResponse:
    if invitation := Invitation.objects.filter(pk=invitation_id, player=None).first():
        if page := ask_first(
            request,
            question=f"Revoke the invitation “{invitation}”?",
            consequence="Nobody can sign up or join through its link again.",
            button="Revoke",
            back=reverse("invitations"),
        ):
            return page
        invitation.delete()
    messages.success(
        request, "The link no longer works. Those who have used it keep their accounts."
    )
    return redirect("invitations")
