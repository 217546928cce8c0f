import pytest
from django.test import Client
from django.utils import timezone

from tournaments.players import password_links
from tournaments.players.accounts import house_player
from tournaments.players.models import PasswordLink, Player

PASSWORD = "ripe bananas only"


@pytest.fixture
def address(owner):
    password_links.issue_links([owner])
    return PasswordLink.objects.get().get_absolute_url()


def choose(address, password=PASSWORD):
    return Client().post(address, {"new_password1": password, "new_password2": password})


def test_a_link_survives_being_opened_and_dies_on_use(address, owner):
    assert Client().head(address).status_code == Client().get(address).status_code == 200
    assert "too short" in choose(address, "short").text
    response = choose(address)
    assert response.client.get(response.url).context["user"] == owner
    assert choose(address, "another password").status_code == 404
    assert Player.objects.get().check_password(PASSWORD)


def test_a_pupil_is_not_left_signed_in_once_the_browser_closes(address):
    assert not choose(address).cookies["sessionid"]["max-age"]


def test_of_two_requests_with_one_link_only_the_first_sets_a_password(address):
    first, second = PasswordLink.objects.get(), PasswordLink.objects.get()
    assert password_links.use_link(first, PASSWORD)
    assert not password_links.use_link(second, "another password")
    assert Player.objects.get().check_password(PASSWORD)


def test_a_link_is_in_no_referer_cache_or_table(address, client):
    response = client.get(address)
    assert response["Referrer-Policy"] == "strict-origin"
    assert "no-store" in response["Cache-Control"]
    assert address.split("/")[2] not in str(PasswordLink.objects.values().get())


def test_a_link_may_be_typed_in_capitals(address, client):
    assert client.get("/join/" + address.split("/")[2].upper(), follow=True).status_code == 200


def test_a_link_expires(address, monkeypatch):
    later = timezone.now() + password_links.LIFETIME
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert choose(address).status_code == 404


@pytest.mark.parametrize(
    "change",
    [{"password": "x"}, {"last_login": timezone.now()}, {"is_staff": True}, {"is_active": False}],
    ids=lambda change: next(iter(change)),
)
def test_a_link_ends_when_its_account_changes(address, change):
    Player.objects.update(**change)
    assert choose(address).status_code == 404
    assert password_links.working_link(Player.objects.get()) is None


def test_staff_give_a_new_link_whose_use_ends_the_old_sessions(address, client_of, owner, staff):
    old_session = client_of(owner)
    page = client_of(staff).post(f"/accounts/{owner.pk}/link/", follow=True)
    assert choose(address).status_code == 404
    assert old_session.get("/account/").status_code == 200
    assert choose(page.context["link"].get_absolute_url()).url == "/account/"
    assert old_session.get("/account/").status_code == 302


def test_using_a_link_leaves_a_thief_no_token_and_no_mail_address(client_of, owner, settings):
    settings.SENDS_MAIL = True
    thief = client_of(owner)
    Player.objects.update(email="thief@mail.test")
    password_links.issue_links([Player.objects.get()])
    address = PasswordLink.objects.get().get_absolute_url()
    page = Client().get(address).text
    assert "ends your API token" in page
    assert "removes your mail address" in page
    choose(address)
    assert thief.get("/api/v1/me").status_code == 401
    assert Player.objects.get().email == ""


def test_nobody_gets_a_link_to_the_house(client_of, staff):
    assert client_of(staff).post(f"/accounts/{house_player().pk}/link/").status_code == 404
