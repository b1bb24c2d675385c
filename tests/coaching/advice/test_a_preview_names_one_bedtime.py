from datetime import UTC, datetime

from accounts.models import Member
from coaching.advice.models import Recommendation
from coaching.advice.selectors.plan_preview import plan_preview


def test_a_step_to_go_to_bed_is_not_followed_by_another_bedtime():
    advice = Recommendation(
        member=Member(timezone="UTC"), lever="bedtime", habit="bedtime", direction=-1, target=22 * 60 + 50
    )
    said = plan_preview(advice, datetime(2026, 7, 1, 23, tzinfo=UTC))
    assert "Wind down in time for bed at 22:" in said and "23:00" not in said
