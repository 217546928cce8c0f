import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("spaces", "0002_privacy"),
    ]

    operations = [
        migrations.AddField(
            model_name="space",
            name="band_checks_per_day",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MaxValueValidator(1000000)],
                verbose_name="checks of their band in a day",
            ),
        ),
    ]
