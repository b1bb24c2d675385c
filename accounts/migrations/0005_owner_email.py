from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_former_zones"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="owner_email",
            field=models.EmailField(blank=True, max_length=254),
        ),
    ]
