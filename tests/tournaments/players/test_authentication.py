import pytest
from django.core.exceptions import PermissionDenied

from tournaments.players.authentication import STAFF
from tournaments.players.models import Token


def test_a_staff_page_asks_the_public_to_sign_in_and_refuses_a_player(
    client, client_of, owner, staff
):
    assert client.get("/classes/").url == "/accounts/login/?next=/classes/"
    assert client_of(owner).get("/classes/").status_code == 403
    assert client_of(staff).get("/classes/").status_code == 200


def test_the_staff_api_takes_only_a_token_of_staff(rf, owner, staff):
    def asker(secret):
        return STAFF(rf.get("/", headers={"Authorization": f"Bearer {secret}"}))

    assert STAFF(rf.get("/")) is None
    assert asker("wrong") is None
    assert asker(Token.objects.issue(staff, "test")) == staff
    with pytest.raises(PermissionDenied):
        asker(Token.objects.issue(owner, "test"))
