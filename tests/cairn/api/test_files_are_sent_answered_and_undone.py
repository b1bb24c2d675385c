from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import Member
from devices.services.uploads import read_uploads
from tests.cairn.api.app import as_member
from tests.practice import give_days, patterned_days, share

STEPS = "date,steps\n2026-03-04,8000\n"


def send(client, member, text=STEPS, **options):
    file = SimpleUploadedFile("days.csv", text.encode())
    return client.post(f"/api/v1/members/{member.pk}/uploads/", {"files": file}, **options)


def read(app, answer):
    assert answer.status_code == 202 and answer.json()["state"] == "reading"
    read_uploads()
    return app.get(f"uploads/{answer.json()['id']}/").json()


def days(app):
    return {day["date"]: day["values"] for day in app.all("~/days/")}


def test_a_member_with_no_login_sends_a_file_and_undoes_it(db):
    app = as_member(Member.objects.create(handle="ann", name="Ann"))
    done = read(app, send(app.client, app.member))
    assert (done["state"], done["outcome"]["days"], done["can_undo"]) == ("done", 1, True)
    assert days(app) == {"2026-03-04": {"steps": 8000}} and app.all("~/uploads/", state="done") == [done]
    assert app.post(f"uploads/{done['id']}/undo/").json()["state"] == "undone" and not days(app)
    assert app.post(f"uploads/{done['id']}/undo/").status_code == 409


def test_a_file_that_reads_two_ways_waits_for_one_of_its_options(phone):
    asking = read(phone, send(phone.client, phone.member, "date,steps\n03/04/2026,8000\n"))
    path = f"uploads/{asking['id']}/answer/"
    assert asking["state"] == "asking" and {"dmy", "mdy"} <= asking["outcome"]["options"].keys()
    assert list(phone.post(path, {"answer": "soon"}).json()) == ["answer"]
    read(phone, phone.post(path, {"answer": "dmy"}))
    assert list(days(phone)) == ["2026-04-03"] and phone.post(path, {"answer": "mdy"}).status_code == 409


def test_an_unknown_column_is_mapped_previewed_and_then_imported(phone):
    asking = read(phone, send(phone.client, phone.member, "date,steps,zzz\n2026-03-04,8000,400\n"))
    path, mapped = f"uploads/{asking['id']}/answer/", {"columns": {"zzz": "sleep_minutes"}}
    assert asking["outcome"]["columns"] == [{"name": "zzz", "samples": ["400"]}]
    for wrong in ({"zzz": "dreams"}, {"yyy": "steps"}):
        assert list(phone.post(path, {"columns": wrong}).json()) == ["columns"]
    whole = {"2026-03-04": {"steps": 8000, "sleep_minutes": 400}}
    assert read(phone, phone.post(path, mapped))["outcome"]["question"] == "night_date"
    preview = read(phone, phone.post(path, {"answer": "evening"}))["outcome"]["preview"]
    assert preview == whole and not days(phone)
    read(phone, phone.post(path, {"confirm": True}))
    assert days(phone) == whole


def test_a_file_that_cannot_be_read_says_why(phone):
    failed = read(phone, send(phone.client, phone.member, "Dear diary"))
    assert failed["state"] == "failed" and failed["outcome"]["error"]


def test_a_coach_uploads_only_while_allowed_and_sees_only_their_own_uploads(practice, script):
    give_days(practice.member, patterned_days(3))
    done = read(script, send(script.client, practice.member))
    assert script.all(f"members/{practice.member.pk}/uploads/") == [done]
    share(practice.member, coach_may_upload=False)
    assert send(script.client, practice.member).status_code == 404
    assert script.post(f"uploads/{done['id']}/undo/").status_code == 404


def test_a_session_needs_its_csrf_token_and_a_refused_upload_leaves_no_file(practice, phone):
    browser, secret = Client(enforce_csrf_checks=True), "a" * 32
    browser.force_login(practice.member.user)
    browser.cookies["csrftoken"] = secret
    before = set(settings.DATA_DIR.rglob("days.csv"))
    assert send(browser, practice.member).status_code == 403
    assert send(phone.client, practice.other_member).status_code == 404
    assert send(phone.client, practice.member, CONTENT_LENGTH=2**40).status_code == 413
    assert phone.client.post(phone.url("~/uploads/"), {"note": "no file"}).status_code == 400
    assert phone.post("~/uploads/").status_code == 400
    assert set(settings.DATA_DIR.rglob("days.csv")) == before
    sent = [send(browser, practice.member, headers={"X-CSRFToken": secret}).status_code for _ in range(6)]
    assert sent == [202] * 5 + [429]
