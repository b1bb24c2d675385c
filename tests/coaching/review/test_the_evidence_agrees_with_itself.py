from django.urls import reverse

from tests.practice import signed_in


def test_an_outcome_with_a_rule_of_its_own_is_not_listed_under_no_clear_change(desk):
    pulse, hrv = (desk.member.findings.get(family=f"alcohol:{name}") for name in ("resting_hr", "hrv_ms"))
    (other,) = [each for each in pulse.evidence["other_outcomes"] if each["outcome"] == "hrv_ms"]
    pulse.evidence["other_outcomes"] = [other | {"low": -9, "high": 1}]  # clear only with the practice's help
    pulse.save()
    coach, path = signed_in(desk.coach), reverse("finding", args=[pulse.pk])
    page = coach.get(path).text
    assert "No clear change" not in page and "Has a rule of its own" in page
    hrv.standing = False
    hrv.save()
    assert "No clear change" in coach.get(path).text
