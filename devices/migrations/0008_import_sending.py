from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("devices", "0007_sleep_schedules"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="sending",
            field=models.CharField(blank=True, max_length=64),
        ),
    ]
