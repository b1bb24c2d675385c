from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("coaching", "0014_note_confirmed_days")]

    operations = [
        migrations.AddField(
            model_name="scorechoices",
            name="goal_confirmed",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
