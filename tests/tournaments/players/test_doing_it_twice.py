from datetime import timedelta

import pytest
from django.utils import timezone

from tournaments.members.models import Invitation
from tournaments.members.sign_up import SignUpForm
from tournaments.players.models import NAME_TAKEN, PasswordLink, Player, Token

PASSWORD = "ripe bananas only"


@pytest.fixture
def invitation(db):
    return Invitation.objects.create(label="Club", expires_at=timezone.now() + timedelta(days=1))


def test_who_loses_a_race_for_a_name_is_told_and_uses_no_place(
    invitation, client, settings, monkeypatch
):
    def save_second(form, request, save=SignUpForm.save):
        Player.objects.create_user("Ada")
        return save(form, request)

    settings.SIGNUP = "invitation"
    monkeypatch.setattr(SignUpForm, "save", save_second)
    fields = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    assert NAME_TAKEN in client.post(invitation.get_absolute_url(), fields).text
    assert Invitation.objects.get().used == 0


@pytest.mark.parametrize(("model", "page"), [(Token, "tokens"), (Invitation, "invitations")])
def test_revoking_asks_first_and_can_be_repeated(invitation, staff, client_of, model, page):
    browser = client_of(staff)
    address = f"/accounts/{page}/{model.objects.get().pk}/revoke/"
    assert "Revoke the" in browser.post(address).text
    assert model.objects.exists()
    for _ in range(2):
        assert "no longer works" in browser.post(address, {"confirmed": "yes"}, follow=True).text
    assert not model.objects.exists()


def test_a_link_that_works_is_replaced_only_after_asking(owner, staff, client_of):
    teacher, address = client_of(staff), f"/accounts/{owner.pk}/link/"
    teacher.post(address)
    first = PasswordLink.objects.get().code
    assert "present link stops working" in teacher.post(address).text
    assert PasswordLink.objects.get().code == first
    teacher.post(address, {"confirmed": "yes"})
    assert PasswordLink.objects.get().code != first
