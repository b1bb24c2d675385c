# ruff: noqa: F811  (fixtures)
from datetime import date
from pathlib import Path

from devices.models import Import
from tests.devices.storing.test_upload_pages import mia, read, send, values, waiting  # noqa: F401

FILES = Path(__file__).parents[1] / "faults" / "mapping-lost-after-a-question"


def as_shown(page, **chosen):
    """What a browser sends from the page's form, with these columns chosen anew."""
    return {field.name: chosen.get(field.label, field.value()) for field in page.context["form"]}


def test_a_diary_that_raises_two_questions_is_imported_as_it_was_previewed(mia):
    sent = send(mia, mia.member, (FILES / "tagebuch.csv").read_text())
    chosen = {"Tag": "date", "Ins Bett": "bedtime", "Schlaf (h)": "sleep_minutes", "Schritte": "steps"}
    assert "Day first" in read(mia, mia.post(sent.url, as_shown(read(mia, sent), **chosen))).text
    assert "Which night" in read(mia, mia.post(sent.url, {"answer": "dmy"})).text
    page = read(mia, mia.post(sent.url, {"answer": "morning"}))
    mia.post(sent.url, {"answer": "evening"})  # the question was still open in another tab
    read(mia, mia.post(sent.url, as_shown(page) | {"confirm": ""}))
    days = values(mia.member)
    assert days[date(2026, 3, 1)] == {"steps": 8432, "bedtime": 40, "sleep_minutes": 390}
    assert all(days[date.fromisoformat(day)] == shown for day, shown in page.context["outcome"]["preview"])


def test_a_question_that_comes_after_import_is_pressed_drops_no_column(mia):
    sent = send(mia, mia.member, (FILES / "dec.csv").read_text())
    read(mia, mia.post(sent.url, as_shown(read(mia, sent), Kaffee="caffeine_mg") | {"confirm": ""}))
    page = read(mia, mia.post(sent.url, {"answer": ","}))
    read(mia, mia.post(sent.url, as_shown(page) | {"confirm": ""}))
    assert values(mia.member)[date(2026, 8, 13)] == {"steps": 5000, "caffeine_mg": 1250}


def test_a_column_that_is_changed_as_import_is_pressed_is_previewed_first(mia):
    sent = send(mia, mia.member, "date,steps,Cups\n2026-03-04,5000,2\n")
    pressed = mia.post(sent.url, as_shown(read(mia, sent), Cups="alcohol_drinks") | {"confirm": ""})
    page = read(mia, pressed)
    assert "Check the new preview" in page.text and not values(mia.member)
    read(mia, mia.post(sent.url, as_shown(page) | {"confirm": ""}))
    assert values(mia.member) == {date(2026, 3, 4): {"steps": 5000, "alcohol_drinks": 2}}


def test_two_tables_of_one_upload_are_each_asked_about_and_cairns_own_is_left_alone(mia):
    tables = "Date,HRV,A\n2026-03-05,40,1\n", "Date,Bedtime,B\n2026-03-15,23:00,1\n"
    sent = send(mia, mia.member, *tables, "date,sleep_minutes\n2026-03-25,400\n")
    for _ in tables:
        outcome = read(mia, sent).context["outcome"]
        answer = "morning" if "hrv" in outcome["text"] else "evening"
        mia.post(sent.url, {"answer": answer, "subject": outcome["subject"]})
    read(mia, mia.post(sent.url, as_shown(read(mia, sent)) | {"confirm": ""}))
    assert sorted(day.day for day in values(mia.member)) == [4, 15, 25]


def test_thousands_of_unknown_columns_give_a_page_that_can_be_sent(mia):
    header = ",".join(f"Question {number}" for number in range(16_000))
    sent = send(mia, mia.member, f"date,steps,{header}\n2026-03-04,5{',1' * 16_000}\n")
    page = read(mia, sent)
    assert len(page.content) < 500_000 and "15,900 more" in page.text
    read(mia, mia.post(sent.url, as_shown(page) | {"confirm": ""}))
    assert Import.objects.get().state == "done" and values(mia.member) == {date(2026, 3, 4): {"steps": 5}}
