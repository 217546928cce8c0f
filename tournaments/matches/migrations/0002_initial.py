import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("matches", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="bot",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="submissions.bot",
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="match",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="seats",
                to="matches.match",
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="seats",
                to="submissions.version",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "queue", "due_at"], name="match_due"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "id"], name="match_listing"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["bot", "match"], name="matches_of_a_bot"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["version", "match"], name="matches_of_a_version"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("match", "number"), name="one_per_seat"),
        ),
    ]
