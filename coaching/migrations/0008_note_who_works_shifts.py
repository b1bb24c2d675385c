from typing import Any

from django.db import migrations


def note_shifts(apps: Any, schema_editor: Any) -> None:
    members = apps.get_model("accounts", "Member").objects.using(schema_editor.connection.alias)
    members.filter(intake__work__in=["nights", "shifts"]).update(no_more_time_in_bed=True)


class Migration(migrations.Migration):
    dependencies = [("coaching", "0007_ask_about_lying_awake"), ("accounts", "0007_no_more_time_in_bed")]

    operations = [migrations.RunPython(note_shifts, migrations.RunPython.noop)]
