"""What was made from a habit that is measured from bedtime needs consent to Sleep too."""

from typing import Any

from django.db import migrations
from django.db.models import F, Q, TextField
from django.db.models.functions import Cast

SLEEP = 1
LEVERS = ("late_caffeine", "late_exercise", "meal_to_bed")
HABITS = ("late_caffeine_mg", "late_exercise_minutes", "meal_to_bed_minutes")


def require_sleep(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model).objects

    findings = rows("insights.Finding").alias(names=Cast("metrics", TextField()))
    findings = findings.filter(Q(*(("names__contains", habit) for habit in HABITS), _connector=Q.OR))
    advice = rows("coaching.Recommendation").filter(Q(review__finding__in=findings) | Q(habit__in=HABITS))
    for affected in (
        findings,
        rows("coaching.Review").filter(finding__in=findings),
        advice.exclude(kinds=0),  # a coach's own words rest on no data
        rows("coaching.FollowUp").filter(parts__recommendation__in=advice),
        rows("coaching.Experiment").filter(lever_key__in=LEVERS),
    ):
        affected.update(kinds=F("kinds").bitor(SLEEP))
    sleep_withheld = rows("accounts.Member").filter(consent__kinds__lt=F("consent__kinds").bitor(SLEEP))
    sleep_withheld.update(revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("coaching", "0002_drop_the_ranking_cache"), ("insights", "0001_initial")]
    operations = [migrations.RunPython(require_sleep, migrations.RunPython.noop)]
