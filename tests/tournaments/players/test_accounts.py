import re
from io import StringIO

import pytest
from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError, call_command
from django.test import Client

from tournaments.players.models import Player, Token

PASSWORD = "ripe bananas only"
NEEDS_A_TOKEN = "/api/v1/matches/1/logs"


def sign_up(username):
    fields = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post("/accounts/signup/", fields)


def sign_in(username, password):
    return Client().post("/accounts/login/", {"login": username, "password": password})


def is_accepted(token):
    response = Client().get(NEEDS_A_TOKEN, headers={"Authorization": f"Bearer {token}"})
    return response.status_code != 401


def test_a_player_signs_up_with_no_mail_and_signs_in_whatever_the_case(db):
    assert sign_up("Newcomer").url == "/account/"
    assert sign_in("NEWCOMER", PASSWORD).url == "/account/"
    assert not Player.objects.get().is_staff


@pytest.mark.parametrize(
    "name", ["House", "Deleted-7", "OWNER", "a/b", "<b>", "=1+1", "..", "é", "x" * 41]
)
def test_a_name_that_is_taken_or_could_mislead_is_refused(owner, name):
    assert sign_up(name).context["form"].errors.keys() == {"username"}


def test_a_player_may_ask_to_stay_signed_in(db, client):
    assert not sign_up("player").cookies["sessionid"]["max-age"]
    fields = {"login": "player", "password": PASSWORD, "remember": "on"}
    assert client.post("/accounts/login/", fields).cookies["sessionid"]["max-age"]


def test_the_admin_has_no_sign_in_of_its_own(db, client):
    assert client.get("/admin/login/").url.startswith("/accounts/login/")


def test_a_token_is_shown_once_and_stored_only_as_a_hash(owner, client):
    client.force_login(owner)
    page = client.post("/accounts/tokens/", {"label": "laptop"}).text
    secret = re.search(r"arena_[\w-]{43}", page)[0]
    assert is_accepted(secret)
    assert secret not in client.get("/accounts/tokens/").text
    assert secret not in str(Token.objects.values().get())
    assert not is_accepted(Token.objects.get().digest)


def test_only_its_player_revokes_a_token(owner, rival, client):
    secret = Token.objects.issue(owner, "laptop")
    address = f"/accounts/tokens/{Token.objects.get().pk}/revoke/"
    client.force_login(rival)
    assert client.post(address).status_code == 404
    client.force_login(owner)
    client.post(address, {"confirmed": "yes"})
    assert not is_accepted(secret)


def test_changing_a_password_ends_its_players_tokens_but_not_this_session(rival, client):
    player = Player.objects.create_user("player", password=PASSWORD)
    own, rivals = Token.objects.issue(player, "laptop"), Token.objects.issue(rival, "laptop")
    client.force_login(player)
    assert "ends your API token" in client.get("/accounts/password/").text
    new = {"password1": "green bananas too", "password2": "green bananas too"}
    client.post("/accounts/password/", {"oldpassword": PASSWORD, **new})
    assert (is_accepted(own), is_accepted(rivals)) == (False, True)
    assert client.get("/account/").status_code == 200


def test_a_password_that_staff_set_in_the_admin_ends_tokens(owner, staff, client_of):
    secret = Token.objects.issue(owner, "laptop")
    fields = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}
    client_of(staff).post(f"/admin/players/player/{owner.pk}/password/", fields)
    assert not is_accepted(secret)


def test_a_password_that_staff_take_away_ends_tokens(staff, client_of):
    player = Player.objects.create_user("player", password=PASSWORD)
    secret = Token.objects.issue(player, "laptop")
    fields = {"usable_password": "false", "unset-password": "1"}
    client_of(staff).post(f"/admin/players/player/{player.pk}/password/", fields)
    assert not Player.objects.get(pk=player.pk).has_usable_password()
    assert not is_accepted(secret)


def test_a_password_that_is_only_hashed_anew_keeps_its_tokens(owner):
    secret = Token.objects.issue(owner, "laptop")
    weak = make_password(PASSWORD, salt="short")
    Player.objects.update(password=weak)
    sign_in("owner", PASSWORD)
    assert Player.objects.get().password != weak
    assert is_accepted(secret)


def test_a_request_that_began_before_a_reset_gets_no_token(owner):
    meanwhile = Player.objects.get()
    meanwhile.set_password(PASSWORD)
    meanwhile.save()
    with pytest.raises(PermissionDenied):
        Token.objects.issue(owner, "too late")


def test_a_player_with_no_password_to_change_is_told_how_to_get_one(owner, client_of):
    assert "Ask the organiser for a link" in client_of(owner).get("/accounts/password/").text


def test_the_tokens_of_a_closed_account_stop_working(owner):
    secret = Token.objects.issue(owner, "laptop")
    Player.objects.update(is_active=False)
    assert not is_accepted(secret)


def test_the_api_does_not_take_a_cookie_for_a_token(owner, client):
    client.force_login(owner)
    assert client.get(NEEDS_A_TOKEN).status_code == 401


def test_create_player_prints_a_token_last(db):
    output = StringIO()
    call_command("create_player", "teacher", "--staff", stdout=output)
    assert Token.objects.holder(output.getvalue().splitlines()[-1]).is_staff
    with pytest.raises(CommandError, match="already exists"):
        call_command("create_player", "Teacher")
