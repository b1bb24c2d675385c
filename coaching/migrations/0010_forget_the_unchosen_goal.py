from typing import Any

from django.db import migrations


def forget(apps: Any, schema_editor: Any) -> None:
    """Hiding scores made a row with every default, so its 5 of 7 nights was nobody's choice."""
    defaults = {"least_asleep_minutes": 420, "quality_over_pct": 60, "guess_in_ten": None, "guess_nights": 10}
    apps.get_model("coaching", "ScoreChoices").objects.filter(goal_in_week=5, **defaults).update(
        goal_in_week=None
    )


class Migration(migrations.Migration):
    dependencies = [("coaching", "0009_goals_and_questions")]
    operations = [migrations.RunPython(forget)]
