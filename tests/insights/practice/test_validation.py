from datetime import timedelta
from random import Random

from django.urls import reverse

from insights.catalogue.entries import ENTRIES
from insights.models import Acceptance, Validation
from insights.selectors import current_choices, finding_text, findings_for
from insights.services.mining import mine_changed
from tests.practice import LAST_DAY, give_days, signed_in


def change(practice, key, **fields):
    """Save an entry's form as the lead, with these fields changed."""
    client, path = signed_in(practice.lead), reverse("catalogue_entry", args=[key])
    posted = client.get(path).context["form"].initial | fields
    return client.post(
        path, {name: value for name, value in posted.items() if value is not False}, follow=True
    )


def test_every_entry_has_its_own_key_and_a_page(practice):
    client = signed_in(practice.lead)
    assert len(set(ENTRIES)) == len(ENTRIES)
    assert "No clinician has reviewed it" in client.get(reverse("catalogue")).text
    assert {client.get(reverse("catalogue_entry", args=[key])).status_code for key in ENTRIES} == {200}


def test_no_finding_reaches_a_coach_until_its_entry_is_accepted(mined):
    Acceptance.objects.all().delete()
    assert not findings_for(mined.coach)
    Acceptance.objects.create(by=mined.lead, entries=["alcohol"])  # as before a release that added the rest
    assert {finding.type for finding in findings_for(mined.coach)} == {"rule"}
    signed_in(mined.lead).post(reverse("catalogue"))
    assert {finding.type for finding in findings_for(mined.coach)} == {"rule", "insight"}


def test_switching_an_entry_off_empties_the_queue_at_once_and_is_recorded(mined):
    insight, rule = mined.finding("insight"), mined.finding("rule")
    assert "Lena" in change(mined, insight.family, enabled=False).text.partition("Who validated it")[2]
    change(mined, "alcohol", outcomes=["alcohol:hrv_ms"])
    assert not findings_for(mined.coach).filter(pk__in=[insight.pk, rule.pk])
    mine_changed()
    assert not mined.member.findings.filter(pk__in=[insight.pk, rule.pk], standing=True)


def test_a_leads_words_are_used_and_a_wrong_placeholder_is_refused(mined):
    insight = mined.finding("insight")
    assert "not a placeholder" in change(mined, insight.family, wording="{value.__class__}").text
    assert not Validation.objects.exists()
    change(mined, insight.family, wording="Look: {context}!")
    assert finding_text(insight, current_choices()).sentence == "Look: on Mondays!"


def test_a_wider_tolerance_drops_a_difference_that_is_now_too_small(mined):
    insight = mined.finding("insight")
    change(mined, insight.family, tolerance=10)
    mine_changed()
    assert insight not in findings_for(mined.coach)


def test_a_coach_adds_a_members_own_tag_but_never_an_unsafe_one(mined):
    days = {LAST_DAY - timedelta(n): Random(n).random() < 0.4 for n in range(120)}
    tagged = {
        day: {
            "tag:sauna": float(yes),
            "tag:red_wine": 0.0,
            "sleep_latency_minutes": 30 - 15 * yes + day.day % 4,
        }
        for day, yes in days.items()
    }
    give_days(mined.member, tagged)
    client, path = signed_in(mined.coach), reverse("habits", args=[mined.member.pk])
    assert client.post(path, {"tag": "tag:red_wine", "healthy": 1, "harmless": "on"}).status_code == 409
    mine_changed()
    assert not findings_for(mined.coach).filter(entry="own_tags")
    client.post(path, {"tag": "tag:sauna", "healthy": 1, "harmless": "on"})
    mine_changed()
    assert findings_for(mined.coach).filter(entry="own_tags", facts__outcome="sleep_latency_minutes")
