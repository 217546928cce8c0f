import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import tournaments.matches.models
import tournaments.submissions.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("parked", "Parked"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True, help_text="Why the last attempt failed.")),
                ("lease", models.UUIDField(editable=False, null=True)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="When a running job's lease ends, or a waiting job's message is overdue.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "game",
                    models.CharField(
                        choices=tournaments.submissions.models.game_choices, max_length=40
                    ),
                ),
                ("players", models.PositiveSmallIntegerField()),
                ("seat", models.PositiveSmallIntegerField(help_text="The person's.")),
                (
                    "seed",
                    models.CharField(
                        default=tournaments.matches.models.new_seed, editable=False, max_length=64
                    ),
                ),
                ("actions", models.JSONField(default=list, editable=False)),
                ("faults", models.JSONField(default=list, editable=False)),
                ("moves", models.PositiveIntegerField(default=0, help_text="How many actions.")),
                (
                    "moved_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), db_index=True
                    ),
                ),
                (
                    "rank",
                    models.PositiveSmallIntegerField(
                        help_text="The person's, at the end.", null=True
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tables",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Opponent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seat", models.PositiveSmallIntegerField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.version",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="opponents",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "ordering": ["seat"],
            },
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["status", "queue", "due_at"], name="table_due"),
        ),
        migrations.AddConstraint(
            model_name="opponent",
            constraint=models.UniqueConstraint(fields=("table", "seat"), name="one_opponent"),
        ),
    ]
