from django.db import migrations

from tournaments.spaces.migrating import add_space


class Migration(migrations.Migration):
    dependencies = [
        ("spaces", "0001_initial"),
        ("tables", "0004_game_editions"),
    ]

    operations = [
        add_space("table"),
    ]
