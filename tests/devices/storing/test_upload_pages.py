import os
from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape

from devices.models import Import
from devices.reading.archive import MAX_UPLOAD_BYTES
from devices.services import uploads
from devices.sources import UPLOADED
from tests.practice import give_days, share, signed_in

CLEAN = "date,steps\n2026-03-02,100\n2026-03-03,200\n"


@pytest.fixture(autouse=True)
def waiting(settings, tmp_path):
    settings.UPLOAD_DIR = tmp_path
    return lambda: list(tmp_path.iterdir())


@pytest.fixture
def mia(practice):
    client = signed_in(practice.member)
    client.member = practice.member
    return client


def send(client, member, *texts, **extra):
    files = [SimpleUploadedFile("days.csv", text.encode()) for text in texts]
    return client.post(reverse("upload", args=[member.pk]), {"files": files}, **extra)


def read(client, response):
    """The import's page, once a worker has had its turn."""
    uploads.read_uploads()
    return client.get(response.url)


def values(member):
    return dict(member.days.values_list("date", "values"))


def test_an_upload_says_what_came_in_and_leaves_no_file(mia, waiting):
    sent = send(mia, mia.member, CLEAN + "2026-03-04,-5\n")
    assert "Waiting for its turn" in mia.get(sent.url).text
    page = read(mia, sent).text
    assert "2 Mar 2026 to 3 Mar 2026" in page and "Skipped 1" in page and "row 4" in page
    assert not waiting()


def test_files_of_a_folder_that_share_a_name_are_all_read(mia):
    read(mia, send(mia, mia.member, CLEAN, "date,steps\n2026-03-04,300\n"))
    assert len(values(mia.member)) == 3


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("Dear diary", "not an export that Cairn knows")])
def test_an_unreadable_file_names_the_cause_and_changes_nothing(mia, waiting, text, cause):
    give_days(mia.member, {date(2026, 1, 1): {"steps": 5}})
    assert cause in read(mia, send(mia, mia.member, text)).text
    assert values(mia.member) == {date(2026, 1, 1): {"steps": 5}} and not waiting()


def test_dates_that_read_both_ways_are_asked_about(mia):
    sent = send(mia, mia.member, "date,steps\n03/04/2026,100\n")
    assert "two ways" in read(mia, sent).text and not values(mia.member)
    read(mia, mia.post(sent.url, {"answer": "dmy"}))
    assert values(mia.member) == {date(2026, 4, 3): {"steps": 100}}


def test_unknown_columns_are_mapped_with_a_preview_before_anything_is_stored(mia, waiting):
    sent = send(mia, mia.member, "date,Paces,<b>Remarks\n2026-03-02,4321,fine\n")
    page = read(mia, sent).text
    assert "Paces" in page and "&lt;b&gt;Remarks" in page
    assert "<td>4,321</td>" in read(mia, mia.post(sent.url, {"column_0": "steps"})).text
    assert not values(mia.member)
    read(mia, mia.post(sent.url, {"column_0": "steps", "confirm": ""}))
    assert values(mia.member) == {date(2026, 3, 2): {"steps": 4321}} and not waiting()


def test_a_file_of_many_people_gives_and_shows_only_the_members_own_rows(mia, practice):
    rows = "member,date,steps\nmia,2026-03-02,100\nnoa,2026-03-02,200\nnoa,2026-03-03,-777\n"
    assert "-777" not in read(mia, send(mia, mia.member, rows)).text
    assert values(mia.member) == {date(2026, 3, 2): {"steps": 100}} and not values(practice.other_member)


def test_a_coach_uploads_only_with_consent(practice):
    coach = signed_in(practice.coach)
    sent = send(coach, practice.member, CLEAN)
    assert read(coach, sent).status_code == 200 and len(values(practice.member)) == 2
    share(practice.member, coach_may_upload=False)
    assert send(coach, practice.member, CLEAN).status_code == coach.get(sent.url).status_code == 404


def test_an_upload_that_is_too_big_forged_or_one_too_many_is_refused_and_not_kept(mia, waiting):
    assert send(mia, mia.member, CLEAN, CONTENT_LENGTH=MAX_UPLOAD_BYTES + 1).status_code == 413
    forger = Client(enforce_csrf_checks=True)
    forger.force_login(mia.member.user)
    forger.get(reverse("settings"))
    assert send(forger, mia.member, CLEAN).status_code == 403
    assert not waiting()
    answers = [send(mia, mia.member, CLEAN).status_code for _ in range(uploads.MOST_WAITING + 1)]
    assert answers[-2:] == [302, 429] and len(waiting()) == uploads.MOST_WAITING


def test_an_upload_whose_worker_died_is_taken_up_again_but_not_for_ever(mia, waiting):
    send(mia, mia.member, CLEAN)
    Import.claim(Import.objects.all())
    uploads.read_uploads()
    assert not values(mia.member)
    Import.objects.update(free_at=timezone.now())
    uploads.read_uploads()
    assert len(values(mia.member)) == 2

    sent = send(mia, mia.member, CLEAN)
    Import.objects.filter(state="reading").update(attempts=uploads.ATTEMPTS)
    assert "interrupted" in read(mia, sent).text
    os.utime(waiting()[0], (0, 0))
    uploads.clear_abandoned_uploads()
    assert not waiting()


def test_a_file_whose_question_goes_unanswered_is_deleted(mia, waiting):
    read(mia, send(mia, mia.member, "date,steps\n03/04/2026,100\n"))
    uploads.clear_abandoned_uploads()
    assert waiting()
    Import.objects.update(free_at=timezone.now() - timedelta(days=2))
    uploads.clear_abandoned_uploads()
    assert not waiting() and Import.objects.get().state == "failed"


@pytest.mark.parametrize(
    "rows",
    [
        "member,date,steps\nmia,2026-03-02,-1\nnoa,2026-03-02,-777\n",  # an error
        "member,date,steps\nmia,2026-03-02,-1\nnoa,2026-03-02,777\n",  # only the other's rows can be read
        "member,date,Remarks\nmia,2026-03-02,fine\nnoa,2026-03-02,777\n",  # a question about columns
        "member,date,caffeine_mg\nnoa,2026-03-02,1.777\nmia,2026-03-02,-1\n",  # and one about a number
    ],
)
def test_no_error_or_question_quotes_or_imports_another_persons_row(mia, rows):
    page = read(mia, send(mia, mia.member, rows))
    assert "777" not in str(page.context["outcome"]) and not values(mia.member)


def send_folder(client, files):
    """As a browser does: each file's name is its path. Django's test client would drop the folders."""
    part = '--cut\r\nContent-Disposition: form-data; name="files"; filename="{}"\r\n\r\n{}\r\n'
    body = "".join(part.format(name, text) for name, text in files.items()) + "--cut--\r\n"
    url = reverse("upload", args=[client.member.pk])
    return client.post(url, body, content_type="multipart/form-data; boundary=cut")


def test_a_folder_from_a_browser_keeps_its_paths_so_a_vendors_tables_are_not_a_spreadsheet(mia):
    files = {
        "Takeout/Data/steps-2026-03-01.json": '[{"dateTime": "03/02/26 10:00:00", "value": "55"}]',
        "Takeout/Activity_GoogleData/live_pace.csv": "timestamp,steps,distance\n2026-03-02T10:00:00Z,9,7\n",
    }
    assert "<h1>Takeout</h1>" in read(mia, send_folder(mia, files)).text
    assert values(mia.member)[date(2026, 3, 2)]["steps"] == 55


def test_no_path_from_a_browser_leads_out_of_the_uploads_folder_or_loses_a_file(mia, waiting):
    names = ["../../a.csv", "/b.csv", "a.csv/c.csv", "d/" * 400 + "e.csv", "d", "x" * 500 + "/f.csv"]
    send_folder(mia, dict.fromkeys(names, CLEAN))
    (folder,) = waiting()
    assert sum(path.is_file() for path in folder.rglob("*")) == len(names)


def test_the_page_shows_the_steps_of_only_what_the_member_uses(mia):
    def shown(**query):
        page = mia.get(reverse("upload", args=[mia.member.pk]), query).text
        return [source.name for source in UPLOADED if escape(source.how_to) in page]

    assert (shown(), shown(source="zepp"), shown(source="abacus")) == ([], ["zepp"], [])


def test_a_table_of_unknown_columns_is_asked_about_without_an_error(mia):
    sent = send(mia, mia.member, "date,Paces\n2026-03-02,4321\n")
    assert "lacks a column" not in read(mia, sent).text
    assert "was not imported" in mia.post(f"{sent.url}undo/", follow=True).text


def test_a_column_named_as_a_choice_starts_with_it_and_can_be_left_out(mia):
    sent = send(mia, mia.member, "date,steps,Coffee (cups)\n2026-03-02,100,2\n")
    assert 'value="caffeine_cups" selected' in read(mia, sent).text
    assert "<td>190 mg</td>" in read(mia, mia.post(sent.url, {"column_0": "caffeine_cups"})).text
    assert 'value="caffeine_cups" selected' not in read(mia, mia.post(sent.url, {"column_0": ""})).text
