import sys

import pytest
import time_machine
from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from cairn import nightly
from cairn.ops.upkeep import UNDER_WAY
from coaching.notices.models import Notice
from coaching.notices.services.notify import notify
from insights.models import Prior
from tests.practice import give_days, patterned_days, signed_in


def sweep(*moments):
    for moment in moments:
        with time_machine.travel(f"2026-{moment} +0000"):
            nightly.run_nightly()


@pytest.mark.parametrize("fault", [RuntimeError, SystemExit], ids=["it fails", "its worker dies"])
def test_a_job_that_did_not_finish_is_made_up_in_an_hour_and_then_waits_for_the_night(db, monkeypatch, fault):
    ran = []

    def mine():
        ran.append(f"{timezone.now():%d %H:%M}")
        if len(ran) == 1:
            raise fault

    monkeypatch.setattr(nightly, "JOBS", [mine])
    try:
        sweep("07-01 03:00")
    except SystemExit:
        assert fault is SystemExit
    sweep("07-01 03:30", "07-01 04:10", "07-01 12:00", "07-02 02:50", "07-02 03:05")
    assert ran == ["01 03:00", "01 04:10", "02 03:05"]


def test_a_backup_that_kills_its_worker_each_time_is_reported_and_holds_up_no_other_job(
    practice, settings, monkeypatch, mailoutbox
):
    settings.BACKUP_STORAGE = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    give_days(practice.member, patterned_days())
    monkeypatch.setattr("cairn.ops.set_up.back_up_and_prove", sys.exit)
    for moment in ("07-01 03:00", "07-01 04:10"):
        with pytest.raises(SystemExit):
            sweep(moment)
    assert nightly.failing() and Prior.objects.exists()
    assert [mail.to for mail in mailoutbox if "did not finish" in mail.body] == [[practice.lead.email]]
    cache.set(UNDER_WAY, True)  # as a kill leaves it
    assert "did not finish" in signed_in(practice.lead).get(reverse("practice")).text

    monkeypatch.setattr("cairn.ops.set_up.back_up_and_prove", str)
    sweep("07-01 05:20")
    assert not nightly.failing()


def test_the_night_mines_and_forgets_old_reminders_but_not_that_a_warning_was_given(practice):
    give_days(practice.member, patterned_days())
    for day in ("03-01", "06-01"):
        with time_machine.travel(f"2026-{day}"):
            notify(user=practice.member.user, purpose="check_in", path="/", key=day)
            notify(user=practice.coach, purpose="warning", path="/", key=day)
    sweep("07-01 03:00")
    assert Prior.objects.exists() and practice.member.findings.exists()
    assert set(Notice.objects.values_list("purpose", "key")) == {
        ("check_in", "06-01"),
        ("warning", "03-01"),
        ("warning", "06-01"),
    }
