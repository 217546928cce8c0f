"""A page of the API's matches on SQLite: `python -m tests.benchmarks.api`.

It compares a million matches with a thousand. Twenty bots share them, so each has a tenth.
"""

from functools import partial
from random import Random

from tests.benchmarks.ladders import best, report  # first, since it sets up Django

# isort: split
from django.core.management import call_command
from django.test import Client

from tests.support.crowd import add_matches, crowded_ladder
from tournaments.players.models import Token
from tournaments.spaces.current import within
from tournaments.spaces.models.space import FIRST_SPACE_ID


def get(client, address):
    assert client.get(f"/api/v1/{address}").status_code == 200


@within(FIRST_SPACE_ID)
def main():
    call_command("migrate", verbosity=0)
    ladder = crowded_ladder("cheeky-monkey", 20, Random(1))
    bot = ladder.ratings.latest("pk").version.bot
    token = Token.objects.issue(bot.owner, "benchmark")
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    addresses = {
        "newest": "matches",
        "oldest": "matches?before=100",
        "of a ladder": f"matches?ladder={ladder.slug}",
        "of a bot": f"matches?bot={bot}",
        "of a player": f"matches?owner={bot.owner}",
        "of a game that has none": "matches?game=hungry-monkey",
        "of a tournament that has none": "matches?tournament=cup",
        "waiting, with none": "matches?status=waiting",
        "of a bot's faults, with none": f"matches?bot={bot}&faults=true",
        "a bot's own list of faults, with none": f"bots/{bot.game}/{bot}/faults",
    }
    add_matches(ladder, 1000)
    few = {name: best(partial(get, client, address)) for name, address in addresses.items()}
    add_matches(ladder, 999_000)
    for name, address in addresses.items():
        report(name, best(partial(get, client, address)), few[name])


if __name__ == "__main__":
    main()
