from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_job_memory"),
    ]

    operations = [
        migrations.AddField(
            model_name="host",
            name="games",
            field=models.JSONField(default=dict, help_text="The digest of each."),
        ),
    ]
