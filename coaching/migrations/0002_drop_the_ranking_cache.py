from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("coaching", "0001_initial")]

    operations = [
        migrations.DeleteModel(name="Triaged"),
        migrations.DeleteModel(name="Ranking"),
        migrations.RemoveField(model_name="usefulness", name="opinions"),
    ]
