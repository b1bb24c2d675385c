import csv
import io
import os
import zipfile
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db.models import CASCADE
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from accounts.services.zones import move_to_zone
from cairn.privacy.contents import ELSEWHERE, LEFT_OUT, TABLES
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from coaching.trials.models import Experiment, FollowUp
from devices.selectors import rows_of
from devices.selectors.minutes import minute_steps
from devices.services.days import reorder_sources, set_excluded
from devices.services.imports import correct_day
from devices.services.uploads import read_uploads
from insights.selectors import finding_text
from tests.cairn.privacy.conftest import WORDS
from tests.practice import LAST_DAY, give_days, signed_in
from tests.reference import reference

FIRST_LINE = '{"cairn_download":1,"source_order":{},"excluded":[]}\n'
DAY = '{"source":"oura","type":"daily","device":"","date":"2026-03-04","values":{"steps":8000}}\n'
MEAL = '{"source":"own","type":"series","device":"","metric":"meal","readings":[["2026-03-04T19:00Z",0,1]]}\n'


def download(member):
    return signed_in(member).get(reverse("download")).getvalue()


def files_of(member):
    with zipfile.ZipFile(io.BytesIO(download(member))) as archive:
        return {
            name.rpartition("/")[2]: archive.read(name).decode("utf-8-sig") for name in archive.namelist()
        }


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def imported(path, handle="copy"):
    remarks = io.StringIO()
    call_command("import_data", "--member", handle, "--create", path, stdout=io.StringIO(), stderr=remarks)
    return Member.objects.get(handle=handle), remarks.getvalue()


def days_of(member):
    return rows_of(member.days.all()), sorted(member.exclusions.values_list("date"))


def about_a_member(model, within=3):
    """It points at Member, or is deleted with a row that does."""
    keys = [field for field in model._meta.fields if field.is_relation]
    return any(key.related_model is Member for key in keys) or any(
        within and key.remote_field.on_delete is CASCADE and about_a_member(key.related_model, within - 1)
        for key in keys
    )


def test_every_model_about_a_member_is_in_the_download_or_left_out_for_a_reason():
    included = {each.model for each in TABLES} | ELSEWHERE.keys()
    assert set(filter(about_a_member, apps.get_models())) - included == LEFT_OUT.keys()
    assert all(LEFT_OUT.values())


def test_a_download_reads_back_to_the_same_days_by_command_upload_and_folder(full, tmp_path):
    member, other = full.member, full.other_member
    give_days(member, {LAST_DAY: {"sleep_minutes": 400, "steps": 900}}, source="oura")
    give_days(member, {LAST_DAY: {"sleep_minutes": 410, "steps": 800}}, source="oura")
    give_days(member, {LAST_DAY: {"sleep_minutes": 300}}, source="whoop")
    reorder_sources(member=member, kind=Kind.SLEEP, sources=["whoop", "oura", "spreadsheet"])
    correct_day(member=member, day=LAST_DAY - timedelta(2), values={"weight_kg": 66})
    set_excluded(member=member, day=LAST_DAY - timedelta(20), excluded=True)
    expected, path, span = days_of(member), tmp_path / "mine.zip", (LAST_DAY - timedelta(10), LAST_DAY)
    path.write_bytes(download(member))

    copy, remarks = imported(path)
    assert days_of(copy) == expected and "Skipped" not in remarks and "Passed over" not in remarks
    assert np.nansum(minute_steps(member, span)) > 10_000
    np.testing.assert_array_equal(minute_steps(copy, span), minute_steps(member, span))

    zipfile.ZipFile(path).extractall(tmp_path / "renamed")
    assert days_of(imported(tmp_path / "renamed", "unzipped")[0]) == expected

    upload = {"files": SimpleUploadedFile("mine.zip", path.read_bytes())}
    signed_in(other).post(reverse("upload", args=[other.pk]), upload)
    read_uploads()
    assert days_of(other) == expected

    assert days_of(imported(path, member.handle)[0]) == expected


def test_a_download_brings_the_zones_that_the_member_was_in(practice, tmp_path):
    member, path = practice.member, tmp_path / "mine.zip"
    give_days(member, {LAST_DAY: {"steps": 900}})
    move_to_zone(member=member, zone="America/Chicago", since=date.min)
    move_to_zone(member=member, zone="Asia/Tokyo", since=date(2026, 2, 1))
    path.write_bytes(download(member))
    for handle, present in (("copy", "Asia/Tokyo"), ("copy", "Asia/Tokyo"), ("noa", "Europe/Berlin")):
        copy = imported(path, handle)[0]
        hours = [datetime(2026, month, 15, tzinfo=copy.zone).strftime("%z") for month in (1, 2)]
        assert (copy.timezone, hours) == (present, ["-0600", "+0900"])


def real_exports():
    if not os.environ.get("CAIRN_REFERENCE_DATA"):
        return ["fitbit"]  # one case, which skips and says why
    return sorted(folder.name for folder in reference("exports").iterdir() if folder.is_dir())


@pytest.mark.parametrize("vendor", real_exports())
def test_a_real_export_survives_the_journey(practice, tmp_path, vendor):
    member = practice.member
    smallest = min(
        reference("exports", vendor).iterdir(), key=lambda path: len(list(path.rglob("*"))) or 10**6
    )
    imported(smallest, member.handle)
    (tmp_path / "mine.zip").write_bytes(download(member))
    assert member.events.exists() and days_of(imported(tmp_path / "mine.zip")[0]) == days_of(member)


def test_it_holds_what_they_wrote_and_were_told(full):
    files = files_of(full.member)
    assert table(files["intake.csv"])[0]["medication"] == WORDS["medication"]
    assert table(files["messages.csv"])[0]["sent_at"] == "2026-06-29T12:00:00+02:00"
    assert table(files["recommendations.csv"])[0]["action"] == "Skip the wine."
    assert table(files["consent.csv"])[0]["kinds"] == "sleep activity recovery habits body room cycle"
    assert table(files["days.csv"])[-1]["date"] >= str(LAST_DAY)
    assert {"entries.csv", "check_ins.csv", "roster.csv", "goals.csv", "pauses.csv"} <= files.keys()


def test_it_holds_nothing_unapproved_unshared_private_or_secret(full):
    member = full.member
    member.connections.update(grant="a sealed grant")
    member.restrictions.create(coach=full.coach, topic="exercise", reason="Her knee")
    for model in (FollowUp, Experiment):
        model.objects.update(verdict="no_sign", result={"mark": model.__name__})
    waiting = [finding_text(each, {}).sentence for each in member.findings.filter(review=None, standing=True)]
    results = ["no_sign", "FollowUp", "Experiment"]
    private = [WORDS["note"], "Her knee", "a sealed grant", *member.tokens.values_list("digest", flat=True)]

    def found(secrets):
        everything = "".join(files_of(member).values())
        return [secret for secret in secrets if secret in everything]

    assert waiting and not found([*waiting, *results, *private, member.user.password, "Noa"])
    for model in (FollowUp, Experiment):
        model.objects.update(shared_at=timezone.now())
    assert found(results) == results

    member.recommendations.update(released_at=timezone.now() + timedelta(hours=1))
    assert not found(["Skip the wine."])
    member.recommendations.update(released_at=timezone.now(), withdrawn_at=timezone.now())
    assert found(["Skip the wine.", "FollowUp"]) == ["FollowUp"]  # a shared result outlives its advice


@pytest.mark.parametrize(
    ("text", "written"),
    [("=1+1", "'=1+1"), ("@SUM(A1)", "'@SUM(A1)"), ("-2 kg", "'-2 kg"), ('Süß, "so"\nso', 'Süß, "so"\nso')],
)
def test_their_text_stays_text(practice, text, written):
    send_message(side=Side(practice.member), text=text)
    assert [row["text"] for row in table(files_of(practice.member)["messages.csv"])] == [written]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FIRST_LINE.replace(":1", ":2") + DAY, "newer Cairn"),
        (FIRST_LINE + DAY + DAY[:40], "line 3"),
        (FIRST_LINE + DAY.replace("oura", "nobody"), "line 2"),
        (FIRST_LINE + DAY.replace("steps", "strides"), "line 2"),
        (FIRST_LINE + DAY.replace("8000", '"many"'), "line 2"),
        (FIRST_LINE + MEAL + MEAL.replace(",1]", ",1e300]"), "line 3"),
        (FIRST_LINE + DAY.replace("8000", "-1"), "impossible"),
    ],
)
def test_a_changed_file_is_refused_with_its_cause(db, tmp_path, content, cause):
    (tmp_path / "events.jsonl").write_text(content)
    with pytest.raises(CommandError, match=cause):
        imported(tmp_path / "events.jsonl")


def test_only_the_member_can_upload_corrections_and_days_to_leave_out(practice):
    member = practice.member
    content = FIRST_LINE.replace("[]", '["2026-03-01","9999-12-31"]') + DAY.replace("oura", "own")

    def sent_by(person):
        upload = {"files": SimpleUploadedFile("events.jsonl", content.encode())}
        signed_in(person).post(reverse("upload", args=[member.pk]), upload)
        read_uploads()
        return member.imports.latest("pk").outcome

    assert "Only the member" in sent_by(practice.coach)["error"] and days_of(member) == ([], [])
    assert sent_by(member)["sources"] == ["own"] and days_of(member)[1] == [(date(2026, 3, 1),)]
