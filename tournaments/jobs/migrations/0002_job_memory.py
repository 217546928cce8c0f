from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="host",
            name="bot_memory_mb",
            field=models.PositiveIntegerField(
                default=0, help_text="What its bots and builds may use together."
            ),
        ),
    ]
