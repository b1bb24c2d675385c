"""The standard library's `json` says what a text holds. Runs are made tiny, so that small texts are long."""

import io
import json
import tracemalloc
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from random import Random

import orjson
import pytest

from devices.reading import entries, json_stream, packing
from devices.reading.json_stream import LongList, NotJson, parse
from devices.reading.report import Report, Unreadable
from tests.devices.days import days_from

WORDS = ["", "a", '"', "\\", '\\"', "],[", "}{", '",', ":", "é😴", "\n", "x" * 90]


def made_up(random, depth=0):
    kind = random.randrange(0 if depth else 3, 3 if depth > 4 else 5)
    if kind < 3:
        return random.choice([None, True, -1.5e-7, 12345, "".join(random.choices(WORDS, k=2))])
    values = [made_up(random, depth + 1) for _ in range(random.randrange(7))]
    return values if kind == 3 else {random.choice(WORDS): value for value in values}


def plain(value):
    if isinstance(value, Mapping):
        return {key: plain(value[key]) for key in value}
    return [plain(item) for item in value] if isinstance(value, list | LongList) else value


def written(random):
    spaces = {
        "indent": random.choice([None, 0, 9]),
        "separators": random.choice([(",", ":"), (" , ", " : ")]),
    }
    return json.dumps(made_up(random), ensure_ascii=random.random() < 0.5, **spaces).encode()


@pytest.mark.parametrize("run", [16, 64, 500])
def test_any_shape_is_read_as_it_would_be_whole(monkeypatch, run):
    monkeypatch.setattr(json_stream, "RUN_BYTES", run)
    for seed in range(100):
        text = written(Random(seed))
        assert plain(parse(io.BytesIO(b"\xef\xbb\xbf \n" + text + b"\r\n"))) == json.loads(text), seed


@pytest.mark.parametrize("run", [16, 64])
def test_damage_anywhere_is_found_before_anything_is_used(monkeypatch, run):
    monkeypatch.setattr(json_stream, "RUN_BYTES", run)
    for seed in range(400):
        text = written(random := Random(seed))
        at, mark = random.randrange(len(text)), random.choice(b',,[]{}":\\ x').to_bytes()
        text = random.choice(
            [text[:at], text[:at] + text[at + 1 :], text[:at] + mark + text[at:], text + mark]
        )
        try:
            expected = orjson.loads(text)
        except ValueError:
            with pytest.raises(NotJson):
                parse(io.BytesIO(text))
        else:
            assert plain(parse(io.BytesIO(text))) == expected, seed


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (b"[" * 10**6 + b"]" * 10**6, "nested more than 32 deep"),
        (b'["%b"]' % (b"a" * 4 * 10**6), "over 3 MB"),
    ],
    ids=["nesting", "text"],
)
def test_what_is_past_a_limit_is_refused_by_name(monkeypatch, text, why):
    monkeypatch.setattr(json_stream, "LONGEST_TEXT_BYTES", 3 * 10**6)
    with pytest.raises(Unreadable, match=why):
        parse(io.BytesIO(text))


def test_a_long_file_is_never_in_memory(tmp_path):
    (path := tmp_path / "long.json").write_text(json.dumps({"a": [{"b": [{"c": "d" * 150}] * 100_000}]}))
    tracemalloc.start()
    with path.open("rb") as stream:
        (only,) = parse(stream)["a"]
        assert sum(1 for _ in only["b"]) == 100_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2


def test_a_long_export_with_its_names_last_and_out_of_order_loses_only_its_bad_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "RUN_BYTES", 1000)
    monkeypatch.setattr(entries, "BATCH", 50)
    monkeypatch.setattr(packing, "POINTS_IN_MEMORY", 100)
    times = [datetime(2025, 1, 1) + timedelta(minutes=90 * n + 1) for n in range(16 * 70)]
    points = [{"qty": 10, "date": f"{at} +0100"} for at in times] * 2  # a repeat counts once
    Random(0).shuffle(points)
    points[1234:1234] = [
        {"date": "2025-01-05 10:10:00 +0100"},
        {"qty": -5, "date": "2025-01-05 10:20:00 +0100"},
    ]
    series = {"data": points, "units": "count", "name": "step_count"}
    (path := tmp_path / "export.json").write_text(json.dumps({"data": {"metrics": [series]}}))
    days = days_from(path, report=(report := Report()))
    assert {day: values["steps"] for day, values in days.items()} == {
        date(2025, 1, 1) + timedelta(n): 160 for n in range(70)
    }
    assert [place for skipped in report.skipped.values() for place in skipped.places] == [
        "step_count, entry 1235",
        "Health Auto Export, 2025-01-05 (-5)",
    ]
