from django.db import migrations, models

from tournaments.spaces.migrating import add_space


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0010_spaces"),
        ("ladders", "0008_spaces"),
        ("matches", "0005_game_editions"),
        ("spaces", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="match",
            name="match_listing",
        ),
        add_space("match"),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["space", "status", "id"], name="match_listing"),
        ),
    ]
