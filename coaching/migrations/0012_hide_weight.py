from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("coaching", "0011_weeks_library_and_calls")]

    operations = [
        migrations.AddField(
            model_name="scorechoices",
            name="weight_hidden",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
