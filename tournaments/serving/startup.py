"""Checks the settings and games, and sets Django up. On an error it exits with the cause."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from arena_game import GAMES, GameFolderError
from arena_game.installed import SETTING as GAMES_SETTING
from tournaments.configuration import Configuration, SettingError
from tournaments.configuration.data_folder import DataFolder

BAD_USAGE = 2


def prepare_environment() -> None:
    data = DataFolder.from_environment()
    try:
        configured = Configuration(os.environ)
        data.prepare(with_database=not configured.database_url)
    except SettingError as error:
        _stop(str(error))
    except OSError as error:
        _stop(f"Cannot use {data.path} for data: {error.strerror}. Set ARENA_DATA to another.")
    _load_games()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tournaments.settings"


def _load_games() -> None:
    from engine.game_parts import load_parts

    try:
        for game in GAMES.values():
            load_parts(game)
    except GameFolderError as error:
        _stop(str(error))
    if home := os.environ.get(GAMES_SETTING, "").strip():
        # The processes that this one starts may work in another folder.
        os.environ[GAMES_SETTING] = str(Path(home).absolute())


def start_django() -> None:
    import django

    prepare_environment()
    django.setup()


def run_management_command(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    start_django()
    from tournaments.spaces.current import everywhere

    try:
        with everywhere():
            execute_from_command_line(argv)
    except DatabaseError:
        _explain_database()
        raise


def _explain_database() -> None:
    from django.db import DatabaseError

    from tournaments.storage.migrating import SchemaError, database_name, require_up_to_date

    try:
        require_up_to_date()
    except SchemaError as error:
        _stop(str(error))
    except DatabaseError as error:
        _stop(f"Cannot use {database_name()} ({' '.join(str(error).split())}). Check DATABASE_URL.")


def _stop(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(BAD_USAGE)
