"""Choosing the space of a client command."""

import pytest

from tests.support.cast import GAME, STARTER
from tests.support.spaces import make_space
from tests.tournaments.cli.test_client import arena, home, report  # noqa: F401
from tournaments.players.models import Token

pytestmark = pytest.mark.sqlite_only


def test_the_option_wins_over_the_environment_and_that_over_the_login(live_server, owner):
    for slug in ("course", "club"):
        make_space(slug, owner)
    make_space("theirs")
    token = Token.objects.issue(owner, "test")
    report("login", f"{live_server}/spaces/course/ladders/", typed=token)
    submit = ["submit", STARTER, "--game", GAME, "--name", "bot"]

    def page(*options, **environment):
        return report(*submit, *options, **environment)["page"].partition("bots/")[0]

    assert page() == "/spaces/course/"
    assert page(ARENA_URL=f"{live_server}/spaces/club") == "/spaces/club/"
    assert page(ARENA_SPACE="club") == "/spaces/club/"
    assert page("--space", "main", ARENA_SPACE="club") == "/spaces/main/"
    for slug, cause in ("theirs", "no such space"), ("../me", "not a space's slug"):
        refused = arena(*submit, "--space", slug)
        assert (refused.exit_code, cause in refused.stderr) == (2, True)

    report("login", live_server, typed=token)
    assert page() == "/"
