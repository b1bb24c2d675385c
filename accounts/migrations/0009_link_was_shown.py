from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0008_forgotten"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="link_was_shown",
            field=models.BooleanField(default=True),
        ),
    ]
