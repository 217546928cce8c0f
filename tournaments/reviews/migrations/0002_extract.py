from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="review", name="extract", field=models.BinaryField(default=b"")
        ),
        # Those with no extract count as another evaluator's, which can be asked for again.
        migrations.RunSQL("UPDATE reviews_review SET reviewer = ''", migrations.RunSQL.noop),
    ]
