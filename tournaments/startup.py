"""How a process gets from nothing to a configured Django."""

import os
import sys
from typing import NoReturn

from tournaments.configuration import Configuration, SettingError
from tournaments.data_folder import DataFolder

BAD_USAGE = 2


def prepare_environment() -> None:
    data = DataFolder.from_environment()
    try:
        Configuration(os.environ)
        data.prepare()
    except SettingError as error:
        _stop(str(error))
    except OSError as error:
        _stop(f"Cannot use {data.path} for data: {error.strerror}. Set ARENA_DATA to another.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tournaments.settings"


def start_django() -> None:
    import django

    prepare_environment()
    django.setup()


def run_management_command(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line

    prepare_environment()
    execute_from_command_line(argv)


def _stop(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(BAD_USAGE)
