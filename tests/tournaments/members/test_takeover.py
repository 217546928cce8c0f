"""No organiser gets into an account that has a role in another space."""

import pytest
from django.test import Client

from tests.support.cast import active_version
from tournaments.members.teams.changing import make_team
from tournaments.players.models import Player
from tournaments.spaces.current import within

FIRST, SECOND = "set-with-the-slip", "known-to-her-alone"


def choose(password):
    return {"new_password1": password, "new_password2": password}


def used(slip, password=FIRST):
    """The browser in which a password link was used."""
    (browser := Client()).post(slip, choose(password))
    return browser


def emmy():
    return Player.objects.get(username="emmy")


def signed_in(password):
    (browser := Client()).post("/accounts/login/", {"login": "emmy", "password": password})
    return browser


def link_page(course):
    return f"{course.home}accounts/{emmy().pk}/link/"


@pytest.mark.sqlite_only
def test_an_organiser_gives_links_only_for_accounts_that_their_list_made(algebra, owner):
    used(algebra.enrol("emmy"))
    assert algebra.enrol("owner", "Sofia Kovalevskaya") is None
    assert algebra.client.post(f"{algebra.home}accounts/{owner.pk}/link/").status_code == 403
    assert "/join/" in algebra.client.post(link_page(algebra), follow=True).text
    assert algebra.log()[-1] == ("algebra-organiser", "emmy", "Made a password link.")


@pytest.mark.sqlite_only
@pytest.mark.parametrize("elsewhere", ["role", "staff", "bot", "team"])
def test_anything_elsewhere_ends_that(algebra, biology, elsewhere):
    used(algebra.enrol("emmy"))
    if elsewhere == "role":
        biology.add("emmy")
    elif elsewhere == "staff":
        Player.objects.filter(username="emmy").update(is_staff=True)
    else:
        if elsewhere == "team":
            make_team("pair", [emmy()], by=None)
        active_version(emmy())
    for course in (algebra, biology):
        assert course.client.post(link_page(course)).status_code in (403, 404)


def test_a_role_that_comes_after_the_link_ends_it_and_staffs_link_is_theirs_alone(
    algebra, biology, staff, client_of
):
    slip = algebra.enrol("emmy")
    assert biology.add("emmy", "organiser").json()["joined"]
    assert Client().get(slip).status_code == 404
    client_of(staff).post(link_page(algebra))
    assert algebra.members()["emmy"]["link"] is biology.members()["emmy"]["link"] is None
    slip = emmy().password_link.get_absolute_url()
    assert used(slip).get(f"{biology.home}members/").status_code == 200


@pytest.mark.parametrize("way", ["by name", "on a list", "by invitation"])
def test_whoever_set_the_password_does_not_follow_into_another_space(
    algebra, biology, client_of, way
):
    organisers_browser = used(algebra.enrol("emmy"))
    organisers_token = client_of(emmy())
    Player.objects.filter(username="emmy").update(email="organiser@mail.test")
    if way == "by name":
        link = biology.add("emmy", "assistant").json()["link"]
    elif way == "on a list":
        link = biology.enrol("emmy")
    else:
        fields = {"label": "All", "places": 9, "days": 1}
        page = biology.client.post(f"{biology.home}accounts/invitations/", fields, follow=True)
        link = page.context["invitations"][0].get_absolute_url()
    assert organisers_browser.get(biology.home).status_code == 404

    hers = signed_in(FIRST)
    assert "present password" in hers.post(link, choose(FIRST)).text
    assert hers.post(link, choose(SECOND), follow=True).request["PATH_INFO"] == biology.home
    assert biology.members()["emmy"]["role"] == ("assistant" if way == "by name" else "member")
    assert organisers_browser.get(biology.home).status_code == 302
    assert organisers_token.get("/api/v1/me").status_code == 401
    assert (emmy().email, emmy().check_password(SECOND)) == ("", True)
    assert hers.get(link).status_code in (302, 404)


@pytest.mark.sqlite_only
def test_a_personal_link_is_for_its_own_account(algebra, biology, owner, client_of):
    used(algebra.enrol("emmy"))
    link = biology.add("emmy", "organiser").json()["link"]
    assert "This link is for" in client_of(owner).post(link).text
    fields = {"username": "new", "password1": FIRST, "password2": FIRST}
    Client().post(f"/accounts/signup/?invitation={link.split('/')[-2]}", fields)
    assert [one.player for one in biology.space.memberships.all()] == [biology.organiser]


@pytest.mark.sqlite_only
def test_becoming_staff_ends_a_password_that_an_organiser_may_know(algebra, staff, client_of):
    browser = used(algebra.enrol("emmy"))
    fields = {"username": "emmy", "is_active": "on", "is_staff": "on"}
    page = client_of(staff).post(f"/admin/players/player/{emmy().pk}/change/", fields, follow=True)
    assert "Give them a password link" in page.text
    assert (browser.get("/admin/").status_code, emmy().has_usable_password()) == (302, False)


@pytest.mark.sqlite_only
def test_such_an_account_cannot_be_named_as_a_new_spaces_organiser(algebra, staff, client_of):
    used(algebra.enrol("emmy"))
    body = {"slug": "new", "name": "New", "organiser": "emmy"}
    refusal = client_of(staff).post("/api/v1/spaces", body, "application/json")
    assert "password link first" in refusal.json()["detail"]


def test_a_pupil_on_two_new_lists_keeps_one_account(algebra, biology):
    first, second = algebra.enrol("emmy"), biology.enrol("emmy")
    hers = used(first)
    hers.post(second, choose(SECOND))
    assert [hers.get(course.home).status_code for course in (algebra, biology)] == [200, 200]


def test_a_pupil_can_take_a_slips_place_with_the_account_that_they_have(algebra, biology):
    hers, slip = used(algebra.enrol("emmy")), biology.enrol("", "E. Noether")
    assert f"{slip}own-account/" in Client().get(slip).text
    hers.post(f"{slip}own-account/", choose(SECOND))
    names = {name: one["name"] for name, one in biology.members().items()}
    assert names == {"biology-organiser": "", "emmy": "E. Noether"}
    assert (Player.objects.count(), emmy().class_lists.through.objects.count()) == (3, 2)
    assert hers.get(f"{slip}own-account/").status_code == 404
    assert biology.client.get(link_page(biology)).status_code == 403


@pytest.mark.parametrize("is_member", [False, True])
def test_taking_a_slips_place_keeps_its_class_in_another_space(
    algebra, biology, owner, client_of, is_member
):
    slip, link = algebra.enrol("emmy"), biology.enrol("emmy")
    if is_member:
        biology.add(owner)
    hers = client_of(owner)
    hers.post(f"{slip}own-account/")
    hers.post(link)
    for course in (algebra, biology):
        assert course.members()["owner"]["joined"]
        with within(course.space):
            assert owner.class_lists.get().name == course.space.name
