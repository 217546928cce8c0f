import pytest
from django.core.exceptions import PermissionDenied

from tournaments.players.models import Token
from tournaments.spaces import rules


def test_the_staff_api_takes_only_a_token_of_staff(rf, owner, staff):
    def asker(secret):
        return rules.RUN_SERVER.api(rf.get("/", headers={"Authorization": f"Bearer {secret}"}))

    assert rules.RUN_SERVER.api(rf.get("/")) is None
    assert asker("wrong") is None
    assert asker(Token.objects.issue(staff, "test")) == staff
    with pytest.raises(PermissionDenied):
        asker(Token.objects.issue(owner, "test"))
