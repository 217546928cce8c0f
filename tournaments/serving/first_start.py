"""Bringing the database up to date, and giving a new arena its first contents."""

import sys

from tournaments import migrating
from tournaments.brackets.house_cup import open_house_cup
from tournaments.ladders.lifecycle import open_first_ladders
from tournaments.players.accounts import create_player
from tournaments.players.models import Player
from tournaments.submissions.house import submit_house_bots

FIRST_ADMIN = "admin"


def prepare_database() -> None:
    with migrating.alone():
        migrating.migrate()
        open_first_ladders()
        submit_house_bots()
        open_house_cup()
        _create_first_admin()


def _create_first_admin() -> None:
    players = Player.objects
    if players.filter(is_staff=True) or players.filter(username__iexact=FIRST_ADMIN):
        return
    admin, password = create_player(FIRST_ADMIN, staff=True)
    print(f"Sign in as {admin} with the password {password} (shown only now).", file=sys.stderr)
