import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0005_remove_records_gzipped_records_packed_seat_logged_and_more"),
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
        migrations.AlterField(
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
            model_name="seat",
            index=models.Index(fields=["version", "match"], name="matches_of_a_version"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "id"], name="match_listing"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["bot", "match"], name="matches_of_a_bot"),
        ),
    ]
