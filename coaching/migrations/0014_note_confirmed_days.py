"""The release kept no "That was all". Its page showed the tick where every habit asked for had an answer."""

from typing import Any

from django.db import migrations

USUAL = ["caffeine_mg", "alcohol_drinks"]


def note_confirmed(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    check_ins = apps.get_model("coaching", "CheckIn").objects.using(alias)
    settings = apps.get_model("coaching", "CheckInSettings").objects.using(alias)
    chosen = dict(settings.values_list("member", "habits"))
    ids = [
        pk
        for pk, member, habits in check_ins.values_list("pk", "member", "habits").iterator()
        if habits and habits.keys() >= set(chosen.get(member, USUAL))
    ]
    for start in range(0, len(ids), 500):
        check_ins.filter(pk__in=ids[start : start + 500]).update(complete=True)


class Migration(migrations.Migration):
    dependencies = [("coaching", "0013_four_times")]

    operations = [migrations.RunPython(note_confirmed, migrations.RunPython.noop)]
