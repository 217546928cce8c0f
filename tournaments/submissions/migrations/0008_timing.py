from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0007_spaces")]

    operations = [
        migrations.AddField(
            model_name="version",
            name="timing",
            field=models.JSONField(
                editable=False, help_text="How long its check's games took.", null=True
            ),
        ),
    ]
