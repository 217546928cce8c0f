import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ladders", "0002_initial"),
        ("matches", "0001_initial"),
        ("players", "0001_initial"),
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="WorkerTime",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("seconds", models.FloatField(default=0)),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="disqualification",
            name="bot",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="disqualification",
                to="submissions.bot",
            ),
        ),
        migrations.AddField(
            model_name="disqualification",
            name="by",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="disqualification",
            name="player",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="disqualification",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="first",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="submissions.version",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="ladder",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairs",
                to="ladders.ladder",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="second",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="submissions.version",
            ),
        ),
        migrations.AddField(
            model_name="ratedmatch",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rated",
                to="ladders.ladder",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ratings",
                to="ladders.ladder",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="original",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="submissions.version",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="paused_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="matches.match",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="previous",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="ladders.rating",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ratings",
                to="submissions.version",
            ),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="match",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rating_changes",
                to="matches.match",
            ),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="rating",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="ladders.rating",
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="bot",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="submissions.bot",
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="ladders.ladder",
            ),
        ),
        migrations.AddField(
            model_name="void",
            name="by",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="void",
            name="match",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="void", to="matches.match"
            ),
        ),
        migrations.AddConstraint(
            model_name="disqualification",
            constraint=models.CheckConstraint(
                condition=models.Q(("bot", None), ("player", None), _connector="XOR"),
                name="a_bot_or_a_player",
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["second", "ladder"], name="pairs_by_second"),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(
                fields=("first", "ladder", "second"), name="one_row_per_pair"
            ),
        ),
        migrations.AddIndex(
            model_name="ratedmatch",
            index=models.Index(
                condition=models.Q(("stale", True)), fields=["ladder"], name="to_recount"
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["original", "ladder"], name="ratings_of_an_original"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                condition=models.Q(("disqualified", False), ("entered", True)),
                fields=["ladder", "-elo", "id"],
                name="board",
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("version", "ladder"), name="one_rating"),
        ),
        migrations.AddConstraint(
            model_name="ratingchange",
            constraint=models.UniqueConstraint(fields=("match", "rating"), name="rated_once"),
        ),
        migrations.AddIndex(
            model_name="snapshot",
            index=models.Index(fields=["bot", "ladder", "at"], name="history_of_a_bot"),
        ),
    ]
