"""What people do about the data. Each folder is one feature."""

from pathlib import Path

# Routes and notifications are listed in this order. Which feature may import which is in pyproject.toml.
FEATURES = (
    *("notices", "worries", "good_nights", "goals", "weight", "training", "intake", "advice", "messages"),
    *("trials", "review", "questions", "plan", "weeks", "calls", "bedroom", "routines", "diary", "measures"),
    *("schedules", "today", "caseload", "groups", "practice"),
)


def feature_modules(name: str) -> dict[str, str]:
    """By feature, the dotted path of its module of this name, such as `urls`, where it has one."""
    here = Path(__file__).parent
    return {each: f"coaching.{each}.{name}" for each in FEATURES if (here / each / f"{name}.py").exists()}
