from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0003_job_host"),
    ]

    operations = [
        migrations.AddField(
            model_name="advance",
            name="memory_needed_mb",
            field=models.PositiveIntegerField(
                editable=False,
                help_text="What its bots had reached when memory last ran short.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="advance",
            name="waits_for_memory",
            field=models.BooleanField(
                editable=False,
                help_text="Whether its worker is waiting for memory to be free.",
                null=True,
            ),
        ),
    ]
