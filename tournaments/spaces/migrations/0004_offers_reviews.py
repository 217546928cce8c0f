from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("spaces", "0003_band_checks"),
    ]

    operations = [
        migrations.AddField(
            model_name="space",
            name="offers_reviews",
            field=models.BooleanField(
                db_default=True, default=True, verbose_name="offer game reviews"
            ),
        ),
    ]
