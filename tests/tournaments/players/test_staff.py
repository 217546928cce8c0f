"""The admin can neither leave the arena without staff, nor delete an account in part."""

import pytest

from tests.support.threads import all_at_once
from tournaments.players.models import Player


def edit(client, player, **ticked):
    fields = {"username": player.username, **dict.fromkeys(ticked, "on")}
    return client.post(f"/admin/players/player/{player.pk}/change/", fields)


@pytest.mark.parametrize("still_ticked", ["is_staff", "is_active"])
def test_only_staff_who_are_not_the_last_can_step_down(staff, client_of, still_ticked):
    Player.objects.create_user("closed", is_staff=True, is_active=False)
    assert "last staff account" in edit(client_of(staff), staff, **{still_ticked: True}).text
    assert list(Player.objects.staff()) == [staff]
    other = Player.objects.create_user("other", is_staff=True)
    edit(client_of(staff), staff, **{still_ticked: True})
    assert list(Player.objects.staff()) == [other]


def test_of_two_who_step_down_at_once_one_stays(transactional_db, staff, client_of):
    both = [staff, Player.objects.create_user("other", is_staff=True)]
    browsers = [(client_of(player), player) for player in both]
    all_at_once(lambda pair: edit(*pair, is_active=True), browsers)
    assert Player.objects.staff().count() == 1


def test_the_last_of_staff_cannot_take_their_own_password_away(client_of):
    last = Player.objects.create_user("last", password="their own", is_staff=True)
    fields = {"usable_password": "false", "unset-password": "1"}
    page = client_of(last).post(f"/admin/players/player/{last.pk}/password/", fields)
    assert "last staff account" in page.text
    assert Player.objects.get().has_usable_password()


def test_the_admin_deletes_no_player_by_itself(staff, owner, client_of):
    admin, players = client_of(staff), "/admin/players/player/"
    assert admin.post(f"{players}{owner.pk}/delete/", {"post": "yes"}).status_code == 403
    admin.post(players, {"action": "delete_selected", "_selected_action": owner.pk, "post": "yes"})
    assert Player.objects.filter(pk=owner.pk)
    assert f"/accounts/{owner.pk}/delete/" in admin.get(f"{players}{owner.pk}/change/").text
