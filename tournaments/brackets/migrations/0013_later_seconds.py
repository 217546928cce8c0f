from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("brackets", "0012_classes_of_a_space")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="later_seconds",
            field=models.FloatField(
                default=0,
                editable=False,
                help_text="The worker time that the rounds after this one are expected to take.",
            ),
        ),
    ]
