import time
from datetime import timedelta

from devices.models import Import
from devices.reading.harvest import harvest
from devices.services.uploads import queue_upload, read_uploads


def test_no_other_worker_takes_an_upload_that_is_read_with_no_sign_of_progress(
    transactional_db, practice, settings, tmp_path, monkeypatch
):
    settings.UPLOAD_DIR, taken = tmp_path, []
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent" / "days.csv").write_text("date,steps\n2026-03-14,8000\n")

    def slowly(*args):
        time.sleep(1.5 * Import.LEASE.total_seconds())
        taken.append(Import.claim(Import.objects.all()))
        return harvest(*args)

    monkeypatch.setattr(Import, "LEASE", timedelta(seconds=1))
    monkeypatch.setattr("devices.services.uploads.harvest", slowly)
    queue_upload(member=practice.member, by=None, folder="sent", names=["days.csv"])
    read_uploads()
    assert taken == [None] and practice.member.days.get().values == {"steps": 8000}
