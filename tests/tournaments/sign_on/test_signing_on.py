from datetime import timedelta

import pytest
from allauth.socialaccount.models import SocialAccount
from django.test import Client
from django.utils import timezone

from tests.tournaments.sign_on.provider import NEW, OLD, START, signed_in
from tournaments.backup import restore, save
from tournaments.erasure.deletion import delete_account
from tournaments.members.models import Invitation
from tournaments.players import confirming
from tournaments.players.models import Player, Token
from tournaments.players.password_links import issue_links

PASSWORD = "ripe bananas only"
CONNECTION = "/accounts/sign-on/connection/"


def join(provider, who, client=None, **claims):
    client = client or Client()
    provider.sign_on(who, client, **claims)
    client.post(NEW, {"username": who})
    return Player.objects.get(username=who)


def link_of(player):
    issue_links([player])
    return Player.objects.get(pk=player.pk).password_link.code


def test_a_newcomer_chooses_a_name_once_and_comes_back_to_the_page_they_were_on(provider, client):
    page = provider.sign_on("ada", client, f"{START}?next=/upload/", name="Ada Lovelace")
    assert "ada@school.test" in page.text
    assert client.post(f"{NEW}?next=/upload/", {"username": "countess"}).url == "/upload/"
    assert not Player.objects.get().has_usable_password()
    assert "Lovelace" not in str(SocialAccount.objects.values().get())
    assert signed_in(provider.sign_on("ada", email="married@school.test")) == "countess"
    assert provider.sign_on("ada", start=f"{START}?next=//evil.test/").request["PATH_INFO"] == (
        "/account/"
    )


def test_an_accounts_address_or_name_does_not_let_anyone_in(provider, client):
    Player.objects.create_user("ada", email="ada@school.test")
    assert not signed_in(provider.sign_on("ada", client, preferred_username="ada"))
    assert "already exists" in client.post(NEW, {"username": "ADA"}).text


def test_two_tabs_make_one_account(provider):
    tabs = [Client(), Client()]
    for tab in tabs:
        provider.sign_on("ada", tab)
    answers = [tab.post(NEW, {"username": f"ada{n}"}) for n, tab in enumerate(tabs)]
    assert [answer.url for answer in answers] == ["/account/", "/accounts/login/"]
    assert Player.objects.get().username == "ada0"


@pytest.mark.parametrize("signup", ["closed", "invitation"])
def test_someone_on_no_list_gets_no_account_unless_sign_up_is_open(provider, settings, signup):
    settings.SIGNUP = signup
    page = provider.sign_on("ada")
    assert (page.status_code, "Ask the organiser to add you" in page.text) == (403, True)
    assert page.client.post(NEW, {"username": "ada"}).status_code == 403
    assert not Player.objects.exists()


def test_an_invitation_lasts_through_the_provider_and_uses_one_place(provider, settings, client):
    settings.SIGNUP = "invitation"
    invitation = Invitation.objects.create(expires_at=timezone.now() + timedelta(days=1))
    start = f"{START}?invitation={invitation.code}"
    assert f'action="{start}"' in client.get(invitation.get_absolute_url(), follow=True).text
    form = provider.sign_on("ada", client, start).wsgi_request.get_full_path()
    assert signed_in(client.post(form, {"username": "ada"}, follow=True)) == "ada"
    assert "has run out" in provider.sign_on("bob", start=start).text


def test_a_newcomer_connects_an_old_account_with_its_password(provider, settings, client):
    settings.SIGNUP, settings.PASSWORDS_FOR_STAFF_ONLY = "closed", True
    Player.objects.create_user("veteran", password=PASSWORD)
    assert client.post(OLD, {"login": "veteran", "password": PASSWORD}).url == "/accounts/login/"
    provider.sign_on("ada", client)
    assert "is wrong" in client.post(OLD, {"login": "veteran", "password": "guess"}).text
    assert client.post(OLD, {"login": "veteran", "password": PASSWORD}).url == "/account/"
    assert signed_in(provider.sign_on("ada")) == "veteran"


def test_the_next_person_at_a_computer_does_not_connect_the_last_ones_sign_on(provider, client):
    Player.objects.create_user("next", password=PASSWORD)
    provider.sign_on("ada", client)
    client.post("/accounts/login/", {"login": "next", "password": PASSWORD})
    assert not SocialAccount.objects.exists()


def test_connecting_and_disconnecting_need_the_password(provider, client):
    client.force_login(Player.objects.create_user("teacher", password=PASSWORD, is_staff=True))
    assert "Refresh" not in client.post(CONNECTION, {"password": "guess"})
    join(provider, "bob")
    assert (
        "another account"
        in provider.sign_on("bob", client, CONNECTION, {"password": PASSWORD}).text
    )
    provider.sign_on("ada", client, CONNECTION, {"password": PASSWORD})
    assert signed_in(provider.sign_on("ada")) == "teacher"
    client.post(CONNECTION, {"password": PASSWORD, "disconnect": "yes"})
    assert not signed_in(provider.sign_on("ada"))


def test_a_new_password_shuts_out_a_thiefs_sign_on(provider, client):
    client.force_login(robbed := Player.objects.create_user("robbed", password=PASSWORD))
    provider.sign_on("thief", client, CONNECTION, {"password": PASSWORD})
    robbed.set_password("another one")
    robbed.save()
    assert not signed_in(provider.sign_on("thief"))


def test_a_link_connects_its_account_once_and_shuts_out_whoever_had_it(provider, settings, client):
    settings.PASSWORDS_FOR_STAFF_ONLY = True
    pupil = join(provider, "thief", client)
    Token.objects.issue(pupil, "stolen")
    code = link_of(Player.objects.get())
    passwords = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert "Sign in with School" in Client().post(f"/join/{code}/", passwords).text
    assert signed_in(provider.sign_on("ada", fields={"link": code})) == "thief"
    assert (client.get("/account/").status_code, Token.objects.count()) == (302, 0)
    assert not signed_in(provider.sign_on("thief"))
    assert "no longer works" in provider.sign_on("bob", fields={"link": code}).text


def test_without_passwords_only_staff_sign_in_or_reset_with_one(provider, settings, client):
    settings.PASSWORDS_FOR_STAFF_ONLY = True
    Player.objects.create_user("pupil", password=PASSWORD)
    Player.objects.create_user("teacher", password=PASSWORD, is_staff=True)
    assert "password1" not in client.get("/accounts/signup/").text
    fields = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/accounts/signup/", fields).status_code == 403
    refused = client.post("/accounts/login/", {"login": "pupil", "password": PASSWORD})
    assert "Only staff sign in with a password" in refused.text
    assert client.post("/accounts/login/", {"login": "teacher", "password": PASSWORD}).url


def test_a_player_with_no_password_makes_tokens_and_signs_on_again_to_delete(
    provider, client, monkeypatch
):
    ada = join(provider, "ada", client)
    assert "ARENA_TOKEN=" in client.post("/accounts/tokens/", {"label": "laptop"}).text
    assert client.post(CONNECTION, {"disconnect": "yes"}).status_code == 200
    delete = f"/accounts/{ada.pk}/delete/"
    assert "Sign on again first" in client.post(delete, {"password": ""}).text
    confirm = f"{START}?confirm=yes&next={delete}"
    assert "prompt=login" in client.post(confirm)["Refresh"]
    assert "someone else" in provider.sign_on("bob", client, confirm).text
    assert ">confirmed<" in provider.sign_on("ada", client, confirm).text
    with monkeypatch.context() as later:
        later.setattr(confirming, "GOOD_FOR_SECONDS", 0)
        assert "Sign on again first" in client.post(delete, {"password": ""}).text
    client.post(delete, {"password": ""})
    assert Player.objects.get(pk=ada.pk).is_deleted
    assert not SocialAccount.objects.exists()


def test_a_closed_account_stays_closed_and_a_deleted_one_is_not_found_again(provider):
    closed, deleted = join(provider, "ada"), join(provider, "bob")
    Player.objects.filter(pk=closed.pk).update(is_active=False)
    delete_account(deleted)
    assert "This account is closed" in provider.sign_on("ada").text
    assert "Choose a username" in provider.sign_on("bob").text


@pytest.mark.sqlite_only
def test_the_same_subject_at_another_provider_is_another_person(provider, settings):
    join(provider, "ada")
    settings.SIGN_ON = provider.configuration(ISSUER=provider.url.replace("127.0.0.1", "localhost"))
    assert not signed_in(provider.sign_on("ada"))


@pytest.mark.sqlite_only
def test_a_restore_keeps_todays_connections(transactional_db, provider, tmp_path):
    robbed, leaver = join(provider, "thief"), join(provider, "leaver")
    save(tmp_path / "backup")
    provider.sign_on("ada", fields={"link": link_of(robbed)})
    delete_account(leaver)
    restore(tmp_path / "backup", replace=True, save_first=False)
    Player.objects.update(is_active=True)
    found = [signed_in(provider.sign_on(who)) for who in ("ada", "thief", "leaver")]
    assert found == ["thief", None, None]


@pytest.mark.sqlite_only
def test_a_browser_gets_there_and_back_under_the_security_policy(
    live_server, provider, settings, page
):
    settings.PUBLIC_URL = live_server.url
    provider.enrol("ada")
    # The provider's own page would fetch its styles from the internet.
    form = '<form method="post"><button name="sub" value="ada">Allow</button></form>'
    page.route(
        f"{provider.url}/**",
        lambda route: (
            route.fulfill(content_type="text/html", body=form)
            if route.request.method == "GET"
            else route.continue_()
        ),
    )
    page.goto(f"{live_server.url}/accounts/login/")
    for button in "Sign in with School", "Allow":
        page.get_by_role("button", name=button).click()
    page.fill("[name=username]", "ada")
    page.get_by_role("button", name="Make my account").click()
    page.get_by_role("link", name="Delete your account").click()
    for button in "Sign on again with School", "Allow", "Delete the account":
        page.get_by_role("button", name=button).click()
    page.get_by_role("link", name="Sign in").wait_for()
    assert Player.objects.get().is_deleted
