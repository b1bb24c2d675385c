from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import InMemoryStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from cairn.ops import machines
from devices.models import Import
from devices.services import uploads
from devices.uploads import waiting_files
from tests.practice import signed_in

FILES = {"Takeout/Fit bit/steps.json": b"[]", "Takeout/schläf\\e?.csv": b"a" * 3_000_000, "empty": b""}


@pytest.fixture
def storage(settings, tmp_path, monkeypatch):
    """One with no folder behind it."""
    shared = InMemoryStorage()
    settings.UPLOAD_DIR, settings.UPLOAD_STORAGE = tmp_path, {"BACKEND": "memory"}
    monkeypatch.setattr(waiting_files.storages, "create_storage", lambda entry: shared)
    return shared


def arrive(folder):
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    waiting_files.hand_over(folder.name)


def send(member):
    file = SimpleUploadedFile("days.csv", b"date,steps\n2026-03-02,100\n")
    return signed_in(member).post(reverse("upload", args=[member.pk]), {"files": file})


def away(*args):
    raise ConnectionError


def test_a_folder_keeps_its_paths_and_leaves_no_copy_on_either_machine(storage, tmp_path):
    arrive(tmp_path / "a")
    assert not list(tmp_path.iterdir())
    with waiting_files.fetched("a") as folder:
        assert {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()} == FILES
    waiting_files.delete("a")
    assert not list(tmp_path.iterdir()) and storage.listdir("") == ([], [])


def test_on_one_machine_files_are_read_where_they_arrived(settings, tmp_path):
    settings.UPLOAD_DIR = tmp_path
    arrive(tmp_path / "a")
    with waiting_files.fetched("a") as folder:
        assert list(tmp_path.iterdir()) == [folder] == [tmp_path / "a"]


def test_only_cairns_own_old_and_unwanted_files_are_cleared(storage, tmp_path):
    arrive(tmp_path / "wanted")
    arrive(tmp_path / "old")
    storage.save("theirs.tar", SimpleUploadedFile("theirs.tar", b"x"))
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        storage.save("new.upload.tar", SimpleUploadedFile("n", b"x"))
        waiting_files.clear_old({"wanted"})
    assert sorted(storage.listdir("")[1]) == ["new.upload.tar", "theirs.tar", "wanted.upload.tar"]


def test_an_upload_that_cannot_be_stored_is_refused_in_words(practice, storage, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "save", away)
    assert "could not store the upload" in send(practice.member).text
    assert not Import.objects.exists() and not list(tmp_path.iterdir())


def test_a_worker_that_cannot_reach_the_storage_tries_again_later(practice, storage, monkeypatch):
    send(practice.member)
    with monkeypatch.context() as outage:
        outage.setattr(storage, "open", away)
        uploads.read_uploads()
    Import.objects.update(free_at=timezone.now())
    uploads.read_uploads()
    assert practice.member.days.get().values == {"steps": 100} and storage.listdir("") == ([], [])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "") for name in ("CAIRN_SECRET_KEY", "CAIRN_ENCRYPTION_SECRET", "CAIRN_PUSH_SECRET")),
        *((name, "") for name in ("DATABASE_URL", "REDIS_URL")),
        *(
            ("CAIRN_UPLOAD_STORAGE", text)
            for text in ("uploads", "{}", "[]", '{"BACKEND": "absent.Storage"}')
        ),
    ],
)
def test_a_shared_setting_that_is_missing_or_wrong_is_named_at_the_start(monkeypatch, name, value):
    for each, text in (
        dict.fromkeys(machines.SHARED, "x") | {"CAIRN_UPLOAD_STORAGE": "/x", name: value}
    ).items():
        monkeypatch.setenv(each, text)
    with pytest.raises(ImproperlyConfigured, match=name):
        machines.upload_storage()


def test_a_process_with_no_shared_secret_does_not_start(installation):
    installation.env["CAIRN_UPLOAD_STORAGE"] = str(installation.folder)
    done = installation.run("migrate", check=False)
    assert done.returncode and "CAIRN_ENCRYPTION_SECRET" in done.stderr and "Traceback" not in done.stderr
