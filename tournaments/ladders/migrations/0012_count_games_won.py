from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F, Sum


def count_games_won(apps: Any, schema_editor: Any) -> None:
    """Each original's share of the halves, from its pairs' rows."""
    pairs = apps.get_model("ladders", "Pair")._base_manager.order_by()
    ratings = apps.get_model("ladders", "Rating")._base_manager
    won: dict[tuple[int, int], float] = defaultdict(float)
    played: dict[tuple[int, int], int] = defaultdict(int)
    for side in "first", "second":
        totals = pairs.values_list("ladder", side).annotate(
            halves=Sum(F("points") + F("luck")), played=Sum("games")
        )
        for ladder, original, halves, games in totals:
            won[ladder, original] += halves / 2 if side == "first" else games - halves / 2
            played[ladder, original] += games
    for (ladder, original), games in played.items():
        if games:
            share = won[ladder, original] / games
            ratings.filter(ladder=ladder, original=original).update(games_won=F("games") * share)


class Migration(migrations.Migration):
    dependencies = [("ladders", "0011_games_won_and_surprises")]

    operations = [migrations.RunPython(count_games_won, migrations.RunPython.noop)]
