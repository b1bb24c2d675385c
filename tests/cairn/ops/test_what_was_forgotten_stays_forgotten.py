import io
import json
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest
import time_machine
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member, User
from accounts.selectors import coached_by
from accounts.services.invitations import cancel, invite
from accounts.services.logins import change_email
from accounts.services.members import assign_coach
from accounts.services.password_resets import send_password_resets
from accounts.services.staff import close_login, set_roles
from cairn.ops.backup import automatic
from cairn.ops.backup.encryption import public_key_for
from cairn.ops.machines import storage_entry
from cairn.ops.set_up import BACKUPS
from cairn.ops.upkeep import back_up_if_asked, tidy
from cairn.privacy.erasure import erase
from coaching.caseload.models import Note
from coaching.notices.models import Delivery, PushSubscription
from coaching.notices.services.notify import notify
from coaching.notices.tasks import send_deliveries
from devices.connections.home import disconnect_home, keep_home
from devices.connections.tokens import coach_token_in, issue_coach_token, issue_token, token_in
from devices.reading.scratch import scratch_folder
from devices.services.days import set_excluded
from devices.services.imports import undo
from devices.sources.home_assistant.addresses import parse
from devices.uploads.receiving import IntoFolder
from tests.cairn.privacy.test_a_second_factor_guards_sign_in import confirmed, enrol
from tests.practice import LAST_DAY, PASSWORD, give_days, join, login, share, signed_in

PASSPHRASE = "five unrelated words are good"


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"
    (settings.DATA_DIR / "mail").mkdir(parents=True)
    return settings.DATA_DIR


@pytest.fixture
def shelf(settings, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    settings.BACKUP_STORAGE, settings.BACKUP_KEY = storage_entry("", str(folder)), public_key_for(PASSPHRASE)
    return folder


def run(*words):
    call_command(*words, stdout=(said := io.StringIO()))
    return said.getvalue()


def lose_the_server(settings):
    call_command("flush", interactive=False, inhibit_post_migrate=True)
    (settings.DATA_DIR / "forgotten.jsonl").unlink()
    (settings.DATA_DIR / "cairn.sqlite3").touch()
    settings.BACKUP_STORAGE = None


def test_a_nightly_backup_opens_on_a_new_server_without_what_was_forgotten_since(
    transactional_db, practice, shelf, settings, monkeypatch, mailoutbox
):
    leaver, stayer = join("Lee Leaver", practice.coach), join("Stan Stayer", practice.coach)
    share(stayer, pooling=False)
    share(stayer)  # withdrawn, but given again before the backup
    notify(user=practice.coach, purpose="warning", path="/", key="a")
    prefix = automatic._prefix()
    old = [f"{prefix}2020-01-{day:02}-030000.backup" for day in range(1, 21)]
    for name in (*old, f"{prefix}2020-01-20-010000.backup", "holiday.jpg"):
        (shelf / name).touch()

    signed_in(practice.lead).post(reverse("test_set_up", args=["backups"]))
    back_up_if_asked()
    assert "restored on trial" in signed_in(practice.lead).get(reverse("practice")).text
    *kept, backup = sorted(shelf.glob("cairn-*"))
    assert [file.name for file in kept] == old[-13:] and (shelf / "holiday.jpg").exists()
    assert not zipfile.is_zipfile(backup) and PASSPHRASE not in settings.BACKUP_KEY

    erase(member=leaver)
    share(practice.member, kinds=EVERYTHING & ~Kind.SLEEP, pooling=False)
    record = (shelf / "forgotten.jsonl").read_text()
    assert record == (settings.DATA_DIR / "forgotten.jsonl").read_text() and "lee" not in record.lower()
    assert "erased" in [json.loads(line)["what"] for line in record.splitlines()]
    lose_the_server(settings)

    cut = shelf / "cut"
    cut.write_bytes(backup.read_bytes()[:-1])
    for file, typed, why in ((backup, "another one", "passphrase"), (cut, PASSPHRASE, "damaged")):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(CommandError, match=why):
            run("restore", file)
    monkeypatch.setattr(sys, "stdin", io.StringIO(PASSPHRASE + "\n"))
    assert "Members erased: 1. Consent withdrawn: 1." in run("restore", backup)
    assert not Member.objects.filter(name="Lee Leaver") and not User.objects.filter(name="Lee Leaver")
    shared = {each.pk: (each.consent.kinds, each.consent.pooling) for each in coached_by(practice.coach)}
    assert shared[practice.member.pk] == (EVERYTHING & ~Kind.SLEEP, False)
    assert shared[stayer.pk] == (EVERYTHING, True)
    send_deliveries()
    assert not mailoutbox and Delivery.objects.get().state == "failed"
    assert (settings.DATA_DIR / "forgotten.jsonl").read_text() == record


def test_with_no_record_nothing_is_shared_or_sent_until_the_lead_confirms(
    transactional_db, practice, settings, tmp_path, mailoutbox
):
    run("backup", tmp_path / "practice.zip")
    record = shutil.copy(settings.DATA_DIR / "forgotten.jsonl", tmp_path / "kept")
    lose_the_server(settings)
    (tmp_path / "theirs").write_text(record.read_text().replace('"practice": "', '"practice": "0'))
    with pytest.raises(CommandError, match="not the record of this"):
        run("restore", tmp_path / "practice.zip", "--forgotten", tmp_path / "theirs")

    with time_machine.travel(timezone.now() + timedelta(seconds=2)):
        assert "until the lead confirms" in run("restore", tmp_path / "practice.zip")
    notify(user=practice.coach, purpose="warning", path="/", key="a")
    send_deliveries()
    coach, page = signed_in(practice.coach), reverse("member", args=[practice.member.pk])
    assert not mailoutbox and coach.get(page).status_code == 404
    signed_in(practice.lead).post(reverse("confirm_restore"))
    send_deliveries()
    assert len(mailoutbox) == 1 and coach.get(page).status_code == 200

    lose_the_server(settings)
    assert "lead confirms" not in run("restore", tmp_path / "practice.zip", "--forgotten", record)


def test_with_no_record_no_token_works_until_the_lead_confirms(
    transactional_db, practice, settings, tmp_path, client
):
    mia = practice.member
    read, push = (f"Bearer {issue_token(member=mia, scope=scope)}" for scope in ("read", "push"))
    run("backup", tmp_path / "practice.zip")
    lose_the_server(settings)
    with time_machine.travel(timezone.now() + timedelta(seconds=2)):
        run("restore", tmp_path / "practice.zip")

    def answers():
        days = client.get(reverse("api_days", args=[mia.pk]), headers={"Authorization": read})
        address, body = "/api/v1/push/health-auto-export/", {"data": {"metrics": []}}
        pushed = client.post(address, body, "application/json", headers={"Authorization": push})
        return days.status_code, pushed.status_code

    assert answers() == (503, 503)
    signed_in(practice.lead).post(reverse("confirm_restore"))
    assert answers() == (200, 200)


def test_a_restore_that_is_cut_short_before_the_record_is_applied_shares_nothing(
    transactional_db, practice, settings, tmp_path, monkeypatch
):
    run("backup", tmp_path / "practice.zip")
    lose_the_server(settings)
    monkeypatch.setattr("cairn.ops.backup.restoring.forget_again", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        run("restore", tmp_path / "practice.zip")
    assert practice.coach.coached.exists() and not coached_by(practice.coach).exists()


def test_a_restore_lets_nobody_back_in_who_was_shut_out_since(transactional_db, practice, settings, tmp_path):
    mia, noa, ex_lead = practice.member, practice.other_member, login("Lars", is_lead=True)
    set_roles(user=practice.lead, is_lead=True, is_coach=True)
    set_roles(user=practice.lead, is_lead=True, is_coach=False)
    set_roles(user=practice.lead, is_lead=True, is_coach=True)  # taken, but given again before the backup
    kept, revoked = (issue_token(member=mia, scope="push") for _ in range(2))
    of_coach = issue_coach_token(coach=practice.coach, scope="read")
    keep_home(member=mia, address=parse("https://home.example"), token="a secret", entities={})
    link = invite(by=practice.lead, role="coach", name="Ivy", email="ivy@example.org")
    mistake, once_more = (give_days(mia, {LAST_DAY: {"steps": 5}}) for _ in range(2))
    session = signed_in(mia)
    run("backup", tmp_path / "practice.zip")

    session.post(reverse("revoke_token", args=[token_in(f"Bearer {revoked}").pk]))
    run("token", "--coach", practice.coach.email, "--scope", "read", "--revoke")
    disconnect_home(connection=mia.connections.get())
    undo(mistake)
    undo(once_more)
    cancel(invitation=link.invitation)
    new = dict.fromkeys(("password1", "password2"), "a new and secret one")
    signed_in(noa).post(reverse("account_change_password"), {"oldpassword": PASSWORD, **new})
    change_email(user=mia.user, email="moved@example.org")
    enrol(confirmed(practice.coach))
    assign_coach(member=noa, coach=practice.coach)
    close_login(user=practice.former_coach)
    set_roles(user=ex_lead, is_lead=False, is_coach=False)
    record = shutil.copy(settings.DATA_DIR / "forgotten.jsonl", tmp_path / "kept")
    assert not re.search("@|secret|mia|cairn_|md5", record.read_text(), re.IGNORECASE)
    lose_the_server(settings)

    assert "Mia has a new address" in run("restore", tmp_path / "practice.zip", "--forgotten", record)
    assert token_in(f"Bearer {kept}") and not token_in(f"Bearer {revoked}")
    assert not coach_token_in(f"Bearer {of_coach}") and session.get("/settings/").status_code == 302
    assert Client().get(link.path).status_code != 200
    assert not mia.connections.get().grant and not mia.days.exists()
    people = User.objects.all()
    assert {user.name for user in people if not user.check_password(PASSWORD)} == {"Noa", "Cleo", "Fern"}
    assert [user.name for user in people if not user.is_active] == ["Fern"]
    assert [user.name for user in people if user.is_lead] == ["Lena"]
    assert {user.name for user in people if user.is_coach} == {"Lena", "Cleo", "Otto"}
    assert not practice.other_coach.coached.exists() and list(coached_by(practice.coach)) == [mia]
    assert (settings.DATA_DIR / "forgotten.jsonl").read_text() == record.read_text()


@pytest.mark.parametrize("page", ["account_login", "account_reset_password"])
def test_after_a_restore_only_the_latest_address_reaches_a_login(
    transactional_db, practice, settings, tmp_path, mailoutbox, page
):
    def typed(address):
        answer = Client().post(reverse(page), {"login": address, "email": address, "password": PASSWORD})
        send_password_resets()
        return answer.status_code == 302 if page == "account_login" else bool(mailoutbox)

    run("backup", tmp_path / "practice.zip")
    for address in ("second@example.org", "third@example.org"):
        change_email(user=practice.member.user, email=address)
    record = shutil.copy(settings.DATA_DIR / "forgotten.jsonl", tmp_path / "kept")
    lose_the_server(settings)
    run("restore", tmp_path / "practice.zip", "--forgotten", record)
    mailoutbox.clear()

    notify(user=User.objects.get(name="Mia"), purpose="new_coach", path="/settings/", key="a")
    send_deliveries()
    assert not mailoutbox and not typed("mia@example.org") and not typed("second@example.org")
    assert typed("Third@example.org") and User.objects.get(name="Mia").email == "third@example.org"


def test_the_lead_sees_what_is_not_set_up_and_is_emailed_once_when_it_fails(practice, shelf, smtp):
    lead = signed_in(practice.lead)
    assert "Address</strong>: not set up" in " ".join(lead.get(reverse("practice")).text.split())
    lead.post(reverse("test_set_up", args=["email"]))
    shelf.rmdir()  # as when its disk is not mounted
    lead.post(reverse("test_set_up", args=["backups"]))
    back_up_if_asked()
    back_up_if_asked()
    assert not BACKUPS.last["ok"] and "folder is missing" in lead.get(reverse("practice")).text
    shelf.mkdir()
    tidy()
    subjects = [mail["Subject"] for mail in smtp.to(practice.lead.email)]
    assert subjects == ["A test from Cairn", "Cairn needs attention: backups"]
    smtp.stop()
    assert "cannot reach" in lead.post(reverse("test_set_up", args=["email"]), follow=True).text


KILLED = """
import os, sys
from pathlib import Path
from devices.reading.scratch import keep_scratch_in, scratch_folder
keep_scratch_in(Path(sys.argv[1]))
with scratch_folder() as unpacked, scratch_folder(within=Path(sys.argv[2])) as draft:
    (unpacked / "export.xml").touch(), (draft / "draft").touch()
    os.kill(os.getpid(), 9)
"""


def test_an_erasure_finds_what_a_killed_process_left_and_spares_what_is_in_use(
    practice, tmp_path, django_capture_on_commit_callbacks
):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    half_sent = IntoFolder(practice.member.pk)
    half_sent.new_file("files", "export.zip", "application/zip", None)
    with scratch_folder() as in_use:
        killed = subprocess.run([sys.executable, "-c", KILLED, in_use.parent, elsewhere])
        assert killed.returncode == -signal.SIGKILL and list(elsewhere.glob("*/draft"))
        with django_capture_on_commit_callbacks(execute=True):
            erase(member=practice.member)
        assert list(in_use.parent.iterdir()) == [in_use]
    assert not list(elsewhere.iterdir()) and not half_sent.folder.exists()


def test_the_whole_record_has_what_a_download_leaves_out_and_no_secret_or_stranger(mined, practice, tmp_path):
    Note.objects.create(member=practice.member, coach=practice.coach, text="Seems worried")
    Note.objects.create(member=join("Someone Else", practice.coach), coach=practice.coach, text="Not theirs")
    keys = dict.fromkeys(("endpoint", "p256dh", "auth"), "a browser's key")
    PushSubscription.objects.create(user=practice.member.user, **keys)
    Authenticator.objects.create(user=practice.member.user, type="totp", data={"secret": "a phone's key"})
    set_excluded(member=practice.member, day=LAST_DAY, excluded=True)
    run("export_member", practice.member.handle, tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        files = {name.rpartition("/")[2]: archive.read(name).decode() for name in archive.namelist()}
    assert "Seems worried" in files["coaching_note.csv"] and files["days.csv"]
    assert all(finding.key in files["insights_finding.csv"] for finding in practice.member.findings.all())
    assert "added_at" in files["coaching_pushsubscription.csv"] and "totp" in files["mfa_authenticator.csv"]
    assert str(LAST_DAY) in files["devices_day.csv"] and str(LAST_DAY) not in files["days.csv"]
    for absent in ("Not theirs", "Someone Else", "'s key", practice.member.user.password):
        assert absent not in "".join(files.values())
