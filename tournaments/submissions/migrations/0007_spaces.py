import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

from tournaments.spaces.migrating import add_space


class Migration(migrations.Migration):
    dependencies = [
        ("spaces", "0001_initial"),
        ("submissions", "0006_game_editions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="bot",
            name="one_bot_per_name",
        ),
        add_space("bot"),
        add_space("submission"),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                models.F("owner"),
                models.F("game"),
                django.db.models.functions.text.Lower("name"),
                models.F("space"),
                name="one_bot_per_name",
            ),
        ),
    ]
