import pytest
from django.urls import reverse

from tests.support.spaces import make_space
from tournaments.spaces.current import within
from tournaments.spaces.models import Space, Visibility

pytestmark = [pytest.mark.django_db, pytest.mark.sqlite_only]


def test_a_space_has_its_own_addresses_and_shares_those_of_the_server():
    with within(make_space("course")):
        assert reverse("match", args=[7]) == "/spaces/course/matches/7/"
        assert reverse("api:me") == "/api/v1/spaces/course/me"
        assert reverse("account_login") == "/accounts/login/"
    assert reverse("match", args=[7]) == "/matches/7/"


def test_its_pages_link_to_each_other(owner, client_of):
    make_space("course", owner)
    assert 'href="/spaces/course/matches/"' in client_of(owner).get("/spaces/course/").text


@pytest.mark.parametrize(
    "address", ["/spaces/course/", "/spaces/course/matches", "/api/v1/spaces/course/ladders"]
)
def test_an_outsider_cannot_tell_a_private_space_from_none(address, client, rival, client_of):
    def answers():
        responses = [one.get(address) for one in (client, client_of(rival))]
        return [(one.status_code, one.get("Location"), one.text) for one in responses]

    without = answers()
    make_space("course")
    assert answers() == without
    assert {status for status, *_ in without} <= {302, 401, 404}


def test_a_private_first_space_still_lets_people_sign_in(client, owner, client_of):
    Space.objects.update(visibility=Visibility.MEMBERS)
    assert client.get("/matches/")["Location"] == "/accounts/login/?next=/matches/"
    assert client.get("/accounts/login/").status_code == 200
    assert client_of(owner).get("/matches/").status_code == 200
