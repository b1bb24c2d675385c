from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("devices", "0002_notes_and_rebuilds")]
    operations = [
        # True for the imports that exist now, and false for any later.
        migrations.AddField("import", "may_be_misread", models.BooleanField(default=True)),
        migrations.AlterField("import", "may_be_misread", models.BooleanField(default=False)),
        migrations.AddField("event", "replaced_by", models.PositiveBigIntegerField(null=True)),
    ]
