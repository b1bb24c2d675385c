from insights.models import bedtime, memos, routines  # noqa: F401
from insights.models.findings import Acceptance, Finding, Mined, Prior, TagLever, Validation

__all__ = ["Acceptance", "Finding", "Mined", "Prior", "TagLever", "Validation"]
