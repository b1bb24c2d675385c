from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.services.members import assign_coach
from coaching.advice.models import Recommendation
from coaching.notices.models import Delivery
from coaching.notices.services.notify import notify
from coaching.practice.selectors.failed_jobs import failed_imports, failed_mining
from coaching.practice.selectors.loads import loads
from coaching.review.selectors.family_records import FamilyRecord, family_records
from coaching.review.services.decisions import reject
from devices.models import Import
from devices.services import uploads
from insights.services import mining, study
from tests.coaching.review.desk import later, queued
from tests.practice import give_days, join, patterned_days, share, signed_in


def fail(*args, **kwargs):
    raise RuntimeError


def upload(member, text, settings):
    folder = settings.UPLOAD_DIR / f"upload-{member.pk}-{Import.objects.count()}"
    folder.mkdir(exist_ok=True)
    (folder / "insomnia.csv").write_text(text)
    batch = uploads.queue_upload(member=member, by=member.user, folder=folder.name, names=["insomnia.csv"])
    uploads.read_uploads()
    return batch


@pytest.fixture
def lead(practice):
    return signed_in(practice.lead)


def test_a_family_is_named_only_once_three_members_have_had_it(mined):
    others = [join(name, mined.coach) for name in "AB"]
    for seed, member in enumerate(others, 1):
        give_days(member, patterned_days(seed=seed))
    mining.mine_practice()
    first, second, third = (
        member.findings.get(key="alcohol:resting_hr") for member in (mined.member, *others)
    )
    Recommendation.objects.filter(pk=mined.approve(first).pk).update(response="helped")
    mined.approve(second)
    assert family_records() == [FamilyRecord("Others, each with few members", 2, 2, 1, 1)]
    reject(finding=third, coach=mined.coach, reason="known")
    assert family_records() == [FamilyRecord("Rules: Alcohol", reviewed=3, approved=2, answered=1, helped=1)]


def test_each_coach_has_a_load_and_the_age_of_their_queue(mined):
    cleo, fern, otto = loads()
    assert [(load.assigned, load.sharing) for load in (cleo, fern, otto)] == [(1, 1), (0, 0), (1, 1)]
    assert cleo.cards and cleo.oldest_card in mined.member.findings.values_list("found_at", flat=True)
    assert (otto.cards, otto.oldest_card) == (0, None)


def test_a_card_that_the_weekly_cap_held_back_is_only_as_old_as_its_place(desk):
    with later(days=2):
        for card in queued(desk):
            reject(finding=card.finding, coach=desk.coach, reason="known")
    with later(days=10):
        cleo = loads()[0]
        assert cleo.cards and round((timezone.now() - cleo.oldest_card) / timedelta(days=1)) == 1


def test_a_new_coach_does_not_inherit_the_age_of_a_queue(desk):
    with later(days=30):
        assign_coach(member=desk.member, coach=desk.other_coach)
        share(desk.member)
    with later(days=32):
        assert round((timezone.now() - loads()[2].oldest_card) / timedelta(days=1)) == 2


def test_an_import_that_cairn_failed_on_is_retried_and_a_bad_file_is_not(
    practice, lead, settings, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "store", fail)
        upload(practice.member, "date,steps\n2026-06-01,5000\n", settings)
    upload(practice.other_member, "", settings)
    page = lead.get("/practice/").text
    assert "Mia" in page and "Noa" in page and "insomnia" not in page
    assert "trying 1 job again" in lead.post("/practice/retry/imports/", follow=True).text
    uploads.read_uploads()
    assert practice.member.days.get().values == {"steps": 5000}
    assert [batch.member for batch in failed_imports()] == [practice.other_member]
    upload(practice.other_member, "date,steps\n2026-06-01,5000\n", settings)
    assert not failed_imports()


def test_failed_mining_is_listed_and_retried(practice, lead, monkeypatch):
    give_days(practice.member, patterned_days())
    with monkeypatch.context() as patch:
        patch.setattr(study, "summarise", fail)
        mining.mine_changed()
    assert practice.member in [mined.member for mined in failed_mining()]
    assert "Mia" in lead.get("/practice/").text
    lead.post("/practice/retry/mining/", {"pk": practice.member.pk})
    mining.mine_changed()
    assert practice.member.findings.exists()
    assert practice.member not in [mined.member for mined in failed_mining()]


def test_a_failed_delivery_is_retried_and_does_not_say_whom_it_was_about(practice, lead):
    notify(user=practice.coach, purpose="warning", path="/", key="k", about=practice.member)
    Delivery.objects.update(state=Delivery.State.FAILED)
    page = lead.get("/practice/").text
    assert "Notifications" in page and "Mia" not in page
    lead.post("/practice/retry/deliveries/", {"pk": Delivery.objects.get().pk})
    assert Delivery.objects.get().state == Delivery.State.WAITING
