import re
from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.core.management import call_command
from django.urls import reverse

from accounts.models import Member
from accounts.services.spellings import keep_spelling
from cairn import exports
from coaching.advice.models import Recommendation
from coaching.advice.selectors.own_targets import daily_tick
from coaching.advice.services.sending import write_own
from coaching.review.selectors.cards import cards
from coaching.review.services.decisions import approve
from coaching.trials.selectors.proposals import design
from coaching.trials.services.experiments import propose
from insights.catalogue.levers import lever_of
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.coaching.review.desk import as_drafted
from tests.coaching.trials.story import noon, read
from tests.practice import LAST_DAY, give_days


def test_findings_advice_and_exports_spell_a_tag_as_the_member_did(practice):
    member, random = practice.member, np.random.default_rng(1)
    days = {
        LAST_DAY - timedelta(back): {
            "tag:nsdr_20min": taken,
            "sleep_latency_minutes": round(random.normal(40, 4) - 20 * taken),
        }
        for back, taken in enumerate(random.integers(0, 2, 120).tolist())
    }
    give_days(member, days)
    keep_spelling(member=member, tag="tag:nsdr_20min", spelling="NSDR (20min)")
    member.tag_levers.create(tag="tag:nsdr_20min", healthy=1, by=practice.coach)
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    rule = member.findings.get(type="rule")
    shown = [
        *(repr(card.text) for card in cards([each.pk for each in member.findings.all()])),
        read(member, reverse("day", args=[member.pk, LAST_DAY])),
        read(practice.coach, reverse("habits", args=[member.pk])),
        read(practice.coach, reverse("finding", args=[rule.pk])),
        read(practice.coach, reverse("member_findings", args=[member.pk])),
        read(practice.coach, reverse("write_advice", args=[member.pk])),
        read(practice.coach, reverse("propose_experiment", args=[member.pk]) + "?lever=tag:nsdr_20min"),
        repr(list(exports.rules(Member.objects.all()))),
    ]
    assert "tag:nsdr_20min" in shown[-1] and "tag:nsdr_20min" in next(exports.days(Member.objects.all()))
    with time_machine.travel(noon(LAST_DAY + timedelta(1))):
        advice = approve(finding=rule, coach=practice.coach, **as_drafted(rule))
        shown += [
            read(member, reverse("recommendation", args=[advice.pk])),
            read(member, reverse("today")),
            read(member, reverse("plan_choices")),
            read(practice.coach, reverse("member_advice", args=[member.pk])),
        ]
        what = {"member": member, "coach": practice.coach, "outcome": "sleep_latency_minutes"}
        what["lever"] = lever_of("tag:nsdr_20min", 1)
        offer = propose(**what, days=min(design(**what).detectable))
        shown += [read(member, reverse("experiment", args=[offer.pk])), read(member, reverse("my_results"))]
    for words in shown:
        assert "NSDR (20min)" in words
        assert not re.findall(r"(?i).{0,60}nsdr 20min.{0,30}", words)


def test_a_tick_keeps_the_coachs_spelling(practice):
    words = {"title": "Rest", "text": "", "action": "Lie down."}
    write_own(member=practice.member, coach=practice.coach, target=daily_tick("NSDR (20min)"), **words)
    assert Recommendation.objects.get().aim == "days with “NSDR (20min)”"


@pytest.mark.parametrize(
    "text",
    [
        "date,steps,tag:CBD 10mg,tag:hot_bath,tag:nsdr (20MIN)\n2026-03-02,900,1,1,1\n",
        "Start;End;Sleep quality;Time in bed;Sleep Notes\n"
        "2026-03-02 23:00:00;2026-03-03 07:00:00;80%;8:00;CBD 10mg:hot bath:nsdr (20MIN)\n",
    ],
)
def test_a_file_spells_a_tag_unless_the_member_has(practice, tmp_path, text):
    member, path = practice.member, tmp_path / "days.csv"
    keep_spelling(member=member, tag="tag:nsdr_20min", spelling="NSDR (20min)")
    path.write_text(text)
    call_command("import_data", "--member", member.handle, str(path))
    page = read(member, reverse("day", args=[member.pk, member.days.get().date]))
    assert all(words in page for words in ("CBD 10mg", "Hot bath", "NSDR (20min)"))
