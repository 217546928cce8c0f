"""How a process gets from nothing to a configured Django."""

import os
import sys

from tournaments.data_folder import DataFolder


def prepare_environment() -> None:
    data = DataFolder.from_environment()
    try:
        data.prepare()
    except OSError as error:
        sys.exit(f"Cannot use {data.path} for data: {error.strerror}. Set ARENA_DATA to another.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tournaments.settings"


def start_django() -> None:
    import django

    prepare_environment()
    django.setup()


def run_management_command(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line

    prepare_environment()
    execute_from_command_line(argv)
