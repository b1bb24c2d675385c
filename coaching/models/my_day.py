"""The first migration, which is released, names this path."""

from coaching.diary.models import usual_habits

__all__ = ["usual_habits"]
