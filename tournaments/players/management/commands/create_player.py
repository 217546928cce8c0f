from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import connection

from tournaments.players.accounts import create_player
from tournaments.players.models import Player, Token


class Command(BaseCommand):
    help = "Create a player, and print their password and then an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--staff", action="store_true", help="let them run the arena")

    def handle(self, *args: Any, name: str, staff: bool, **options: Any) -> None:
        if Player._meta.db_table not in connection.introspection.table_names():
            raise CommandError(
                "The database is empty. Run `arena serve` or `arena manage migrate`."
            )
        try:
            player, password = create_player(name, staff=staff)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        self.stdout.write(f"Created {player}, with the password {password} and this API token:")
        self.stdout.write(Token.objects.issue(player, "first token"))
