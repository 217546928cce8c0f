from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0008_timing")]

    operations = [
        migrations.AlterField(
            model_name="version",
            name="activated_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True),
        ),
    ]
