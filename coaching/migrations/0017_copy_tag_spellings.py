from typing import Any

from django.db import migrations


def copy(apps: Any, schema_editor: Any) -> None:
    members = apps.get_model("accounts", "Member").objects.using(schema_editor.connection.alias)
    choices = apps.get_model("coaching", "CheckInSettings").objects.using(schema_editor.connection.alias)
    for member, spellings in choices.values_list("member", "spellings"):
        members.filter(pk=member).update(tag_spellings=spellings)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0012_tag_spellings"), ("coaching", "0016_replaced_by")]

    operations = [migrations.RunPython(copy, migrations.RunPython.noop)]
