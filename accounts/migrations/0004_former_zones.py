from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_drop_the_ranking_cache")]
    operations = [migrations.AddField("member", "former_zones", models.JSONField(default=list))]
