"""Large ladders, written straight into the database."""

from django.db import connection
from django.db.models import Max

from engine.rating.scale import expected_score
from tournaments.ladders.models import Ladder, Pair
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match, Seat
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.submissions.models import Bot, Source, Version

RIVALS = 20  # that each version has challenged; as many again have challenged it
GAMES = 100  # with each


def crowded_ladder(game, bots, rng):
    """Add this many bots to the game's ladder, each with its own player and many results."""
    ladder, created = Ladder.objects.get_or_create(slug=game, game=game)
    names = [f"player{Player.objects.count()}-{number}" for number in range(bots - created)]
    players = Player.objects.bulk_create(Player(username=name) for name in names)
    owned = [Bot(owner=house_player(), game=game, name="greedy")] if created else []
    owned += [Bot(owner=player, game=game, name="bot") for player in players]
    Bot.objects.bulk_create(owned)
    sources = Source.objects.bulk_create(Source(f"of bot {bot.pk}", b"") for bot in owned)
    versions = Version.objects.bulk_create(
        Version(bot=bot, number=1, source=source, status="active")
        for bot, source in zip(owned, sources, strict=True)
    )
    enter_new_versions(ladder)

    elos = {ladder.anchor_id(): 1500} | {version.pk: rng.gauss(1500, 80) for version in versions}
    ids = list(elos)
    meetings = {tuple(sorted([a, b])) for a in ids for b in rng.sample(ids, RIVALS) if a != b}
    Pair.objects.bulk_create(
        Pair(
            ladder=ladder,
            first_id=a,
            second_id=b,
            games=GAMES,
            points=round(2 * rng.gauss(GAMES * expected_score(elos[a], elos[b]), GAMES**0.5 / 2)),
        )
        for a, b in meetings
    )
    ladder.ratings.update(games=2 * RIVALS * GAMES, matches=4 * RIVALS)
    return ladder


def add_matches(ladder, count):
    """Finished matches for lists to wade through, spread evenly over the versions."""
    ids = ladder.ratings.values_list("version", flat=True)
    first, versions = min(ids), len(ids)
    match = Match.objects.create(**ladder.terms(), queue="ladders", ladder=ladder, status="done")
    seat = Seat.objects.create(match=match, number=0, version_id=first, score=0.5)
    _multiply(match, count, {})
    new = Match.objects.aggregate(last=Max("pk"))["last"] - count
    for number in range(2):
        version = f"{first} + (n + {number}) %% {versions}"
        _multiply(seat, count, {"match_id": f"{new} + n", "number": number, "version_id": version})


def _multiply(row, count, changes):
    table = row._meta.db_table
    columns = [field.column for field in row._meta.concrete_fields if not field.primary_key]
    values = [str(changes.get(column, column)) for column in columns]
    with connection.cursor() as cursor:
        cursor.execute(
            "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers"
            f" WHERE n < %s) INSERT INTO {table} ({', '.join(columns)})"
            f" SELECT {', '.join(values)} FROM {table}, numbers WHERE id = %s",
            [count, row.pk],
        )
