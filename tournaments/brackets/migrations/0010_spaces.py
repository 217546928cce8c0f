from django.db import migrations, models

from tournaments.spaces.migrating import add_space


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0009_plain_names"),
        ("spaces", "0001_initial"),
    ]

    operations = [
        add_space("advance"),
        add_space("tournament"),
        migrations.AlterField(
            model_name="tournament",
            name="slug",
            field=models.SlugField(
                error_messages={"unique": "A tournament with that address already exists."},
                verbose_name="address",
            ),
        ),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.UniqueConstraint(
                fields=("slug", "space"), name="one_tournament_per_slug"
            ),
        ),
    ]
