from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("coaching", "0019_check_in_without_a_night")]

    operations = [
        migrations.AlterField(
            model_name="delivery",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Email on its way"),
                    ("sent", "Email sent"),
                    ("covered", "One email went for this and other advice"),
                    ("filed", "No email was sent, because no mail server is set up"),
                    ("failed", "The email could not be sent"),
                    ("dropped", "No email was sent"),
                ],
                db_index=True,
                default="waiting",
                max_length=10,
            ),
        ),
    ]
