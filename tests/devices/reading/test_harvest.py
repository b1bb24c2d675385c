import gzip
import tarfile
import tempfile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.merging import merge
from devices.reading import archive
from devices.reading.harvest import BROKEN, harvest
from devices.reading.report import Ambiguous, Report, Unreadable
from devices.reading.source import Context
from tests.devices.sources.test_garmin import fit
from tests.devices.uploads import apple_record, apple_xml, days_in, saved, zipped

MORNING = apple_record("StepCount", "iPhone", 500, "03-04 09:00", "03-04 09:05")
NIGHT = apple_record("StepCount", "iPhone", 300, "03-04 23:30", "03-04 23:35")
EXPORT = apple_xml(MORNING)


def read(*paths, zone="Europe/Berlin", **options):
    return harvest(paths, Context(ZoneInfo(zone)), **options)[""]


def nested(depth):
    content = EXPORT
    for _ in range(depth):
        content = zipped({"inner": content})
    return content


@pytest.mark.parametrize(
    "content",
    [nested(1), nested(4), gzip.compress(EXPORT.encode()), gzip.compress(nested(1))],
    ids=["zip", "zips", "gzip", "both"],
)
def test_packing_changes_no_record_and_leaves_no_file_behind(tmp_path, monkeypatch, content):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert read(saved(tmp_path, "packed", content)) == read(saved(tmp_path, "plain", EXPORT))
    assert not list(scratch.iterdir())


def test_the_same_file_twice_gives_the_records_of_one(tmp_path):
    path = saved(tmp_path, "export.xml", EXPORT)
    assert read(path, path) == read(path)


def test_an_older_partial_export_uploaded_late_does_not_shorten_the_day(tmp_path):
    newer, older = saved(tmp_path, "new", apple_xml(MORNING, NIGHT)), saved(tmp_path, "old", EXPORT)
    assert [day.values["steps"] for day in merge(read(newer) + read(older), order={}).values()] == [800]


def test_uploading_again_in_another_time_zone_moves_no_step(tmp_path):
    path = saved(tmp_path, "export.xml", apple_xml(MORNING, NIGHT))
    days = merge(read(path) + read(path, zone="Europe/Athens"), order={})
    assert [day.values["steps"] for day in days.values()] == [800]


def test_broken_files_are_named_and_the_rest_is_kept_and_reported_once(tmp_path):
    report = Report()
    files = {
        "steps-2026-01-01.json": [{"dateTime": "01/04/26 10:00:00", "value": "9"}, {"value": "1"}],
        "steps-2026-02-01.json": '[{"dateTime": "02/04/26 10:00:00", "value": "9"}, {"date',
        "steps-2026-03-01.json": [{"dateTime": "03/04/26 10:00:00", "value": "9"}],
        "more.zip": nested(1)[:-30],
        "notes.txt": "Hello",
        "__MACOSX/._notes.txt": "x",
    }
    assert list(days_in(tmp_path, files, report=report)) == ["01-04", "03-04"]
    broken = report.skipped.pop(BROKEN).places
    assert [place.partition(":")[0] for place in broken] == [
        "upload.zip/more.zip",
        "upload.zip/steps-2026-02-01.json",
    ]
    assert [skipped.count for skipped in report.skipped.values()] == [1]
    assert report.notes == ["Passed over 1 file that holds nothing that Cairn reads (notes.txt)."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (zipped({}), "holds no files"),
        (b"%PDF-1.7\0", "does not recognise upload"),
        (apple_xml(), "Apple Health, but found no data"),
        (apple_xml(MORNING.replace("2026", "2099")), "in the future"),
        (nested(1)[:-30], "damaged or cut off"),
        (gzip.compress(EXPORT.encode())[:-12], "damaged or cut off"),
        (nested(5), "too deep"),
        (zipped({"export.xml": EXPORT, "../up": "x"}), "leads out"),
        (zipped({"export.xml": EXPORT, "C:\\up": "x"}), "leads out"),
        (zipped({"export.xml": EXPORT, "/up": "x"}), "leads out"),
    ],
    ids=lambda value: value if isinstance(value, str) and "<" not in value else "",
)
def test_an_upload_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(saved(tmp_path, "upload", content))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILES", 2, "more than 2 files"),
        ("MAX_LISTING_BYTES", 100, "lists more than"),
        ("MAX_UPLOAD_BYTES", 100, "larger than"),
        ("MAX_UNPACKED_BYTES", 10**6, "unpacks to more than"),
        ("ANY_RATIO_BYTES", 10**6, "200 times its size"),
    ],
)
def test_an_upload_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit, value, cause):
    path = saved(tmp_path, "upload.zip", zipped({"export.xml": EXPORT, "zeros": bytes(3 * 10**6)}))
    assert read(path)
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(Unreadable, match=cause):
        read(path)


def test_a_gzip_bomb_is_refused_while_it_unpacks(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "ANY_RATIO_BYTES", 10**6)
    with pytest.raises(Unreadable, match="times its size"):
        read(saved(tmp_path, "upload.gz", gzip.compress(bytes(5 * 10**6))))


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (folder := tmp_path / "upload").mkdir()
    (folder / "link.xml").symlink_to(saved(tmp_path, "outside.xml", EXPORT))
    with pytest.raises(Unreadable, match="no files"):
        read(folder)


def test_a_question_about_one_file_stops_the_whole_upload(tmp_path):
    with pytest.raises(Ambiguous):
        days_in(tmp_path, {"export.xml": EXPORT, "diary.csv": "date,steps\n01/02/2026,5\n"})


@settings(max_examples=300)
@given(st.sampled_from([nested(2), EXPORT.encode(), fit()]), st.integers(0, 9999), st.integers(0, 255))
def test_a_damaged_byte_gives_days_or_a_message_and_never_a_crash(tmp_path_factory, whole, place, byte):
    damaged = bytearray(whole)
    damaged[place % len(whole)] = byte
    try:
        assert read(saved(tmp_path_factory.getbasetemp(), "damaged", damaged))
    except Unreadable as error:
        assert str(error).endswith(".")


def test_progress_moves_during_one_large_file(tmp_path):
    shares = []
    read(
        saved(tmp_path, "export.xml", apple_xml(MORNING.replace("StepCount", "Other") * 15_000, MORNING)),
        progress=shares.append,
    )
    assert len(shares) > 5
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_tar_archive_is_named_as_one(tmp_path):
    with tarfile.open(tmp_path / "takeout.tgz", "w:gz") as packed:
        packed.add(saved(tmp_path, "export.xml", EXPORT), "export.xml")
    with pytest.raises(Unreadable, match="tar archive"):
        read(tmp_path / "takeout.tgz")
