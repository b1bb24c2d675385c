import re

import pytest

from coaching.advice.models import Recommendation
from insights.services.mining import mine_practice
from tests.coaching.review.desk import decide, eventful_days, rule
from tests.practice import LAST_DAY, give_days, signed_in


@pytest.mark.parametrize(("change", "approved"), [({"steps": 5}, True), ({"hrv_ms": 100}, False)])
def test_new_data_blocks_an_approval_only_if_the_card_now_reads_otherwise(desk, change, approved):
    finding = rule(desk, "alcohol")
    page = signed_in(desk.coach).get(f"/findings/{finding.pk}/").text
    assert "higher HRV" in page
    last = eventful_days()[LAST_DAY]
    give_days(desk.member, {LAST_DAY: last | {name: last[name] + more for name, more in change.items()}})
    mine_practice()
    assert desk.member.findings.get(pk=finding.pk).version != finding.version

    card = decide(desk, finding, version=re.search(r'name="version" value="(\w+)', page)[1])
    assert Recommendation.objects.exists() == approved and ("New data" in card) != approved
