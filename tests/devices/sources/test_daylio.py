import io
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from accounts.models import Member
from devices.services.uploads import read_uploads
from tests.cairn.api.app import as_member
from tests.devices.days import days_from
from tests.devices.uploads import days_in, saved
from tests.practice import signed_in

HEADER = "full_date,date,weekday,time,mood,activities,note_title,note\n"


def diary(*entries):
    return HEADER + "".join(
        f'2025-03-{day},,,{at},{mood},"{done}","","a\nsecret"\n' for day, at, mood, done in entries
    )


RENAMED = diary(("04", "20:00", "Müde", ""), ("03", "20:00", "müde ", ""), ("02", "20:00", "super", "work"))


def moods(member):
    return {day.date.day: day.values["mood"] for day in member.days.all() if "mood" in day.values}


def test_a_day_has_the_mean_of_its_moods_and_the_activities_of_any_entry(tmp_path):
    text = diary(
        ("05", "9:30 PM", "rad", "work"),
        ("04", "21:00", "bad", "Good meal"),
        ("04", "9:00", "meh", "work | "),
    )
    assert days_in(tmp_path, {"d.csv": text}) == {
        "03-04": {"mood": 2.5, "tag:work": 1, "tag:good_meal": 1},
        "03-05": {"mood": 5, "tag:work": 1, "tag:good_meal": 0},
    }


def test_an_entry_after_midnight_is_about_the_day_before_unless_it_was_dated_back(tmp_path):
    late = diary(("05", "21:00", "good", ""), ("05", "00:30", "bad", ""))
    assert days_in(tmp_path, {"d.csv": late}) == {"03-04": {"mood": 2}, "03-05": {"mood": 4}}
    dated_back = diary(("05", "00:30", "bad", ""), ("04", "21:00", "good", ""))
    assert days_in(tmp_path, {"d.csv": dated_back}) == {"03-04": {"mood": 4}, "03-05": {"mood": 2}}


@pytest.mark.parametrize("written", ["4 March", "4. März", "March 4", "04-Mar", "2020-03-04"])
def test_the_older_layout_has_its_year_apart(tmp_path, written):
    text = f"year,date,weekday,time,mood,activities,note\n2018,{written},Sunday,11:54 pm,good,,\n"
    assert days_from(saved(tmp_path, "d.csv", text)) == {date(2018, 3, 4): {"mood": 4}}


def test_the_page_asks_once_where_each_mood_goes_and_remembers(practice, settings, tmp_path):
    settings.UPLOAD_DIR, member, client = tmp_path, practice.member, signed_in(practice.member)

    def send(text):
        sent = client.post(
            reverse("upload", args=[member.pk]), {"files": SimpleUploadedFile("d.csv", text.encode())}
        )
        read_uploads()
        return sent.url

    page = send(RENAMED)
    assert "Where does “müde” go" in client.get(page).text and not moods(member)
    for subject, answer in (("müde", "2"), ("müde", "2"), ("super", "5")):  # with a second click
        client.post(page, {"subject": subject, "answer": answer})
        read_uploads()
    assert moods(member) == {2: 5, 3: 2, 4: 2}
    assert "counts as 5" in client.get(send(diary(("09", "20:00", "Super", "")))).text
    assert moods(member)[9] == 5


def test_the_api_places_a_mood_or_leaves_the_rest_out(db, settings, tmp_path):
    settings.UPLOAD_DIR, app = tmp_path, as_member(Member.objects.create(handle="ann", name="Ann"))
    file = SimpleUploadedFile("d.csv", (RENAMED + "2025-03-01,,,20:00,lausig,,,\n").encode())
    sent = app.client.post(f"/api/v1/members/{app.member.pk}/uploads/", {"files": file})
    path = f"uploads/{sent.json()['id']}/"
    for subject, answer, status in (("müde", "2", 202), ("müde", "2", 409), ("super", "skip-all", 202)):
        read_uploads()
        assert app.post(f"{path}answer/", {"subject": subject, "answer": answer}).status_code == status
    read_uploads()
    assert app.get(path).json()["state"] == "done" and moods(app.member) == {3: 2, 4: 2}


def test_the_command_places_moods_and_names_those_that_it_leaves_out(db, tmp_path):
    words, said = (
        ["import_data", saved(tmp_path, "d.csv", RENAMED), "--member=ann", "--create"],
        io.StringIO(),
    )
    call_command(*words, "--mood=MÜDE=2", stdout=said, stderr=said)
    assert moods(Member.objects.get()) == {3: 2, 4: 2} and '--mood "super=N"' in said.getvalue()
    with pytest.raises(CommandError, match="from 1"):
        call_command(*words, "--mood=super=6")


def test_a_full_stop_does_not_make_another_mood(tmp_path):
    assert days_in(tmp_path, {"d.csv": diary(("04", "20:00", "Good.", ""))}) == {"03-04": {"mood": 4}}
