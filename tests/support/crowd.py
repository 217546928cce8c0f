"""Large ladders, written straight into the database."""

from django.db import connection
from django.db.models import F, Max
from django.db.models.functions import Now

from engine.rating.scale import expected_score
from tournaments.ladders.history import take_snapshots
from tournaments.ladders.models import Ladder, Pair
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.submissions.models import Bot, Source, Submission, Version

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
    Submission.objects.bulk_create(Submission(version=one, status="done") for one in versions)
    enter_new_versions(ladder)

    elos = {ladder.anchor_id(): 1500} | {version.pk: rng.gauss(1500, 80) for version in versions}
    ids, rivals = list(elos), min(RIVALS, len(elos))
    meetings = {tuple(sorted([a, b])) for a in ids for b in rng.sample(ids, rivals) if a != b}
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


def rank_all(ladder):
    """Far quicker than a fit, for pages that only need some order."""
    ladder.ratings.update(elo=1200 + F("version") * 7919 % 6007 / 10.0, error=5, margin=10)
    ladder.ratings.update(imprecise=False)
    take_snapshots(ladder)


def add_matches(ladder, count, regular):
    """Finished matches, spread evenly over the versions. The `regular` is in every fifth too."""
    ids = ladder.ratings.values_list("version", flat=True)
    first, versions = min(ids), len(ids)
    match = Match.objects.schedule(ladder, [regular.pk], queue="ladders", ladder=ladder)
    Match.objects.filter(pk=match.pk).update(status="done", finished_at=Now())
    match.seats.update(score=0.5)
    seat = match.seats.get()
    _multiply(match, count, {})
    new = Match.objects.aggregate(last=Max("pk"))["last"] - count
    in_turn = f"{first} + (n + n / {versions}) %% {versions}"
    rival = f"CASE WHEN n %% 5 = 0 THEN {regular.pk} ELSE {first} + n %% {versions} END"
    for number, version in enumerate([in_turn, rival]):
        bot = f"(SELECT v.bot_id FROM {Version._meta.db_table} v WHERE v.id = {version})"
        seated = {"number": number, "version_id": version, "bot_id": bot}
        _multiply(seat, count, {"match_id": f"{new} + n", **seated})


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
