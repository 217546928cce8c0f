import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from tournaments.spaces.migrating import add_space


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0007_adjusted_pairs"),
        ("spaces", "0001_initial"),
        ("submissions", "0006_game_editions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        add_space("disqualification"),
        add_space("ladder"),
        migrations.AlterField(
            model_name="disqualification",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="ladder",
            name="slug",
            field=models.SlugField(
                help_text="Its name in addresses and commands, such as spring-league."
            ),
        ),
        migrations.AddConstraint(
            model_name="disqualification",
            constraint=models.UniqueConstraint(
                fields=("player", "space"), name="disqualified_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="ladder",
            constraint=models.UniqueConstraint(
                fields=("slug", "space"), name="one_ladder_per_slug"
            ),
        ),
    ]
