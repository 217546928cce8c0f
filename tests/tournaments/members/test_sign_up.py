from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.support.cast import GAME
from tournaments.brackets.models import Tournament
from tournaments.members.models import Invitation
from tournaments.players.models import Player

PASSWORD = "ripe bananas only"


def sign_up(name, address="/accounts/signup/"):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(address, fields, follow=True)


@pytest.fixture
def link(settings, staff, client_of):
    settings.SIGNUP = "invitation"
    fields = {"label": "Chess club", "places": 2, "days": 7}
    page = client_of(staff).post("/accounts/invitations/", fields, follow=True)
    link = Invitation.objects.get().get_absolute_url()
    assert link in page.text
    return link


def test_an_invitation_admits_as_many_as_it_has_places(link):
    assert sign_up("stranger").status_code == 403
    assert sign_up("guesser", link + "0").status_code == 403
    assert sign_up("staff", link).context["form"].errors  # a taken name costs no place
    assert [sign_up(name, link).status_code for name in ("one", "two", "three")] == [200, 200, 403]
    assert Player.objects.count() == 3


def test_an_invitation_ends_with_its_time_or_when_it_is_revoked(link, staff, client_of, client):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(minutes=1))
    assert "has run out" in client.get(link).text
    Invitation.objects.update(expires_at=timezone.now() + timedelta(minutes=1))
    assert client.get(link).status_code == 200
    client_of(staff).post(
        f"/accounts/invitations/{Invitation.objects.get().pk}/revoke/", {"confirmed": "yes"}
    )
    assert client.get(link).status_code == 403


def test_only_staff_see_invitations(link, owner, client_of):
    assert client_of(owner).get("/accounts/invitations/").status_code == 403


def test_closed_sign_up_admits_nobody(link, settings):
    settings.SIGNUP = "closed"
    assert "Sign-up is closed" in sign_up("invited", link).text
    assert not Player.objects.filter(username="invited")


def test_a_tournaments_invitation_gets_a_newcomer_in_until_entry_ends(link, client):
    cup = Tournament.objects.create(slug="cup", name="Cup", game=GAME, entry="invitation")
    sign_in_page = client.get(f"/tournaments/cup/invitation/{cup.invitation}/", follow=True)
    address = sign_in_page.context["signup_url"]
    assert sign_up("guesser", address.replace(cup.invitation, "guess")).status_code == 403
    assert "Sign up first" in sign_in_page.text
    invitation = sign_up("newcomer", address)
    invitation.client.post(invitation.request["PATH_INFO"])
    assert cup.admissions.get().player.username == "newcomer"
    Tournament.objects.update(deadline=timezone.now())
    assert sign_up("late", address).status_code == 403


def test_one_address_signs_up_only_so_often(db, settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"signup": "2/h/ip"}
    assert [sign_up(name).status_code for name in ("one", "two", "three")] == [200, 200, 429]
