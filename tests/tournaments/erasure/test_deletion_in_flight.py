"""A request that was let in just before its account was deleted stores nothing afterwards."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from engine.programs import Program
from tests.support.cast import GAME, active_version
from tests.tournaments.erasure.test_deletion import everything_stored
from tournaments.brackets.entry.entries import accept_invitation, enter_own
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.challenges.challenging import challenge
from tournaments.erasure import deletion
from tournaments.players.models import Player, Token
from tournaments.players.sign_in import Adapter
from tournaments.spaces.current import within
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Version
from tournaments.submissions.uploads import submit, submit_version
from tournaments.tables.playing import open_table

PROGRAM = Program({"main.py": b"print('a trade secret')"}, "main.py")
REQUESTS = {
    "upload": lambda player, **_: submit(player, GAME, "late", PROGRAM),
    "activation": lambda own, **_: submit_version(own),
    "challenge": lambda player, own, other, **_: challenge(player, own, other),
    "game": lambda player, other, **_: open_table(player, GAME, [other], first=True),
    "token": lambda player, **_: Token.objects.issue(player, "late"),
    "entry": lambda player, own, cup, **_: enter_own(cup, player, own.bot),
    "invitation": lambda player, cup, **_: accept_invitation(cup, player, cup.invitation),
    "password": lambda player, **_: Adapter().set_password(player, "ripe bananas only"),
    "edit by staff": lambda player, **_: player.save(),
}


@pytest.fixture
def cup(staff):
    return create_from_values({"name": "Cup", "game": GAME, "entry": "open"}, [], staff)


def delete(player):
    """From another request, so that `player` stays as it was loaded."""
    deletion.delete_account(Player.objects.get(pk=player.pk))


@pytest.mark.parametrize("kind", REQUESTS)
def test_it_is_refused(owner, rival, cup, kind):
    own, other = active_version(owner), active_version(rival)
    delete(owner)
    before = everything_stored()
    with pytest.raises((PermissionDenied, ValidationError)):
        REQUESTS[kind](player=owner, own=own, other=other, cup=cup)
    assert everything_stored() == before


def test_a_check_that_ends_just_afterwards_keeps_no_log_and_activates_nothing(owner):
    version = submit(owner, GAME, "late", PROGRAM)
    deletion.erase_account(owner)
    record_verdict(version, reason="", log="a trade secret")
    assert Version.objects.values_list("status", "log").get() == ("rejected", "")


def test_an_entry_that_comes_during_the_deletion_is_withdrawn(owner, cup, monkeypatch):
    def enter_first(player, erase=deletion._erase_person):
        with within(cup.space):
            enter_own(cup, player, bot)
        erase(player)

    bot = active_version(owner).bot
    monkeypatch.setattr(deletion, "_erase_person", enter_first)
    delete(owner)
    assert not cup.entrants.exists()


def test_a_second_deletion_changes_nothing(owner, staff, client_of):
    active_version(owner)
    teacher = client_of(staff)
    delete(owner)
    before = everything_stored()
    deletion.delete_account(owner)
    assert teacher.get(f"/accounts/{owner.pk}/delete/").url == "/"
    assert everything_stored() == before
