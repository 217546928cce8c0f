import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import tournaments.spaces.current


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("matches", "0009_luck"),
        ("spaces", "0004_offers_reviews"),
        ("submissions", "0011_reference_bots"),
        ("tables", "0005_spaces"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game", models.CharField(max_length=40)),
                ("game_edition", models.PositiveSmallIntegerField(default=1, editable=False)),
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
                    "host",
                    models.CharField(
                        editable=False,
                        help_text="Where the last attempt was made.",
                        max_length=255,
                        null=True,
                    ),
                ),
                (
                    "memory_needed_mb",
                    models.PositiveIntegerField(
                        editable=False,
                        help_text="What its bots had reached when memory last ran short.",
                        null=True,
                    ),
                ),
                (
                    "waits_for_memory",
                    models.BooleanField(
                        editable=False,
                        help_text="Whether its worker is waiting for memory to be free.",
                        null=True,
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="When a running job's lease ends, or a waiting job's message is overdue.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("players", models.PositiveSmallIntegerField()),
                ("deal", models.PositiveIntegerField(default=0)),
                ("leg", models.PositiveSmallIntegerField(default=0)),
                (
                    "reviewer",
                    models.CharField(help_text="The digest of what makes it.", max_length=64),
                ),
                ("released_at", models.DateTimeField(help_text="When its turn came.", null=True)),
                ("seconds", models.FloatField(default=0)),
                ("packed", models.BinaryField(default=b"")),
                ("problem", models.TextField(blank=True, help_text="Why it ended with no result.")),
                (
                    "payer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "records",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="matches.records",
                    ),
                ),
                (
                    "sample_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="submissions.version",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="matches.seat",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        default=tournaments.spaces.current.current_space_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="spaces.space",
                    ),
                ),
                (
                    "table",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["status", "queue", "due_at"], name="review_due")],
                "constraints": [
                    models.UniqueConstraint(fields=("seat", "deal", "leg"), name="one_review")
                ],
            },
        ),
    ]
