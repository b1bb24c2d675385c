from datetime import date
from statistics import fmean
from typing import Any

from django.db import migrations


def fill_in(apps: Any, schema_editor: Any) -> None:
    """Until now, these were read from the finding as it was approved."""
    advice = apps.get_model("coaching", "Recommendation").objects.using(schema_editor.connection.alias)
    for pk in list(advice.values_list("pk", flat=True)):
        each = advice.get(pk=pk)
        if not (facts := each.basis.get("facts")):
            continue
        if "lever" in facts:
            own = each.member.tag_levers.filter(tag=facts["lever"]).exists()
            each.entry = "own_tags" if own else facts["lever"]
            each.family = f"{facts['lever']}:{facts['outcome']}"
        else:
            each.entry = each.family = facts["family"]
        if each.review_id:
            each.entry = each.review.entry
        if facts.get("kind") == "weekday" and each.target is not None:
            each.weekdays = _days_found_wanting(each.basis["evidence"], each.direction)
        each.save(update_fields=["entry", "family", "weekdays"])


def _days_found_wanting(evidence: Any, direction: int) -> list[int]:
    wanting = min((evidence["a"], evidence["b"]), key=lambda side: direction * fmean(side["values"]))
    start = date.fromisoformat(evidence["start"]).weekday()
    return sorted({(start + offset) % 7 for offset in wanting["days"]})


class Migration(migrations.Migration):
    dependencies = [("coaching", "0004_state_the_days_of_advice"), ("insights", "0001_initial")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
