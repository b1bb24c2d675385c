from coaching.models import caseload, estimates, home, messages, my_day, plan, rankings, routines, trials  # noqa: F401
from coaching.models.advice import Recommendation, Review
from coaching.models.outbox import Delivery

__all__ = ["Delivery", "Recommendation", "Review"]
