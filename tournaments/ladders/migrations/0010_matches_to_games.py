from typing import Any

from django.db import migrations
from django.db.models import F


def count_games(apps: Any, schema_editor: Any) -> None:
    """Until now these counted matches, which all had the ladder's whole number of deals."""
    ladders = apps.get_model("ladders", "Ladder")._base_manager
    ratings = apps.get_model("ladders", "Rating")._base_manager
    for pk, deals, table_size in list(ladders.values_list("pk", "deals", "table_size")):
        games = deals * table_size
        ladders.filter(pk=pk).update(
            final_games=F("final_games") * games, final_played=F("final_played") * games
        )
        ratings.filter(ladder=pk).update(
            games_to_confirm=F("games_to_confirm") * games, pace=F("pace") / games
        )


class Migration(migrations.Migration):
    dependencies = [("ladders", "0009_counting_games")]

    operations = [migrations.RunPython(count_games, migrations.RunPython.noop)]
