from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from tournaments.players.accounts import create_player
from tournaments.players.models import Token
from tournaments.storage import migrating


class Command(BaseCommand):
    help = "Create a player, and print their password and then an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--staff", action="store_true", help="let them run the arena")

    def handle(self, *args: Any, name: str, staff: bool, **options: Any) -> None:
        # A wrong ARENA_DATA gives a new arena, in which the player would be of no use.
        folder, database = settings.DATA_FOLDER.path, migrating.database_name()
        self.stderr.write(f"Using the data folder {folder}, and {database}.", style_func=str)
        try:
            with migrating.setup_lock():
                if not migrating.applied_migrations():
                    migrating.migrate()
                migrating.require_up_to_date()
            player, password = create_player(name, staff=staff)
        except migrating.SchemaError as error:
            raise CommandError(error) from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        self.stdout.write(f"Created {player}, with the password {password} and this API token:")
        self.stdout.write(Token.objects.issue(player, "first token"))
