"""Bringing the database up to date, and giving a new arena its first contents."""

import sys

from tournaments.brackets.setup.house_cup import open_house_cup
from tournaments.operations.games import take_in_games
from tournaments.players import first_admin
from tournaments.spaces.current import within
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.storage import migrating


def prepare_database() -> None:
    with migrating.setup_lock():
        migrating.migrate()
        take_in_games()
        with within(FIRST_SPACE_ID):
            open_house_cup()
        first_admin.create()
        if password := first_admin.one_time_password():
            print(
                f"Sign in as {first_admin.NAME} with the password {password} "
                "(it works once, and you then choose your own).",
                file=sys.stderr,
            )
