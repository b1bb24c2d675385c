"""However a table is spelled, it gives the days that it was written from."""

import csv
import io
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.metrics import METRICS
from devices.reading.report import Ambiguous, Unreadable
from tests.devices.tabular.reader import Reader

VALUES = {
    "steps": st.integers(0, 60_000),
    "weight_kg": st.integers(400, 1500).map(lambda tenths: tenths / 10),
    "sleep_minutes": st.integers(60, 700),
    "bedtime": st.integers(0, 1439),
    "tag:tea": st.sampled_from([0, 1]),
}
DATES = st.dates(date(2001, 1, 1), date(2025, 12, 31))
DIARIES = st.dictionaries(
    DATES, st.fixed_dictionaries({}, optional=VALUES).filter(bool), min_size=1, max_size=12
)
DATE_FORMATS = {
    **dict.fromkeys(("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%A, %B %d, %Y"), ""),
    **dict.fromkeys(("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%y"), "dmy"),
    **dict.fromkeys(("%m/%d/%Y", "%m/%d/%y"), "mdy"),
}


def spellings(mark):
    group = "," if mark == "." else "."
    return {
        "steps": [str, lambda steps: f"{steps:,}".replace(",", group), lambda steps: f"{steps}{mark}0"],
        "weight_kg": [lambda kg: f"{kg}".replace(".", mark), lambda kg: f"{kg:.3f} kg".replace(".", mark)],
        "sleep_minutes": [str, lambda m: f"{m // 60}:{m % 60:02}", lambda m: f"{m // 60} h {m % 60} min"],
        "bedtime": [
            lambda m: f"{m // 60:02}:{m % 60:02}",
            lambda m: f"{(m // 60 - 1) % 12 + 1}:{m % 60:02}\u202f{'AM' if m < 720 else 'PM'}",
        ],
        "tag:tea": [str, lambda yes: str(bool(yes)), lambda yes: "yes" if yes else "no"],
    }


@given(diary=DIARIES, data=st.data())
def test_any_spelling_of_a_diary_gives_the_same_days_or_a_question(tmp_path_factory, diary, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    names = data.draw(st.permutations(["date", *VALUES]))
    date_format, missing = pick(*DATE_FORMATS), pick("", "NA", "-")
    spell = {name: pick(*ways) for name, ways in spellings(pick(".", ",")).items()}
    spell["date"] = lambda day: day.strftime(date_format)
    out = io.StringIO(newline="")
    out.write(pick("", "\ufeff", "Sleep diary\n\n"))
    writer = csv.writer(
        out,
        delimiter=pick(*",;\t|"),
        lineterminator=pick("\n", "\r\n", "\r\r\n", "\n\n"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    writer.writerow(map(pick(str, str.upper, lambda name: f" {name.replace('_', ' ').title()} "), names))
    for day, values in diary.items():
        row = values | {"date": day}
        writer.writerow(spell[name](row[name]) if name in row else missing for name in names)

    read = Reader(tmp_path_factory.mktemp("diary"))
    try:
        days = read(out.getvalue())
    except Ambiguous as doubt:
        assert DATE_FORMATS[date_format] in doubt.options
        days = read(out.getvalue(), date_order=DATE_FORMATS[date_format])
    assert days == diary
    assert read.skipped == []


@given(share=st.floats(0, 1))
def test_every_metric_reads_back_under_its_own_name(tmp_path_factory, share):
    values = {
        name: round(entry.low + share * (entry.high - entry.low - 1)) for name, entry in METRICS.items()
    }
    cells = {name: f"{values[name] // 60:02}:{values[name] % 60:02}" for name in ("bedtime", "wake_time")}
    values["bedtime"], cells["bedtime"] = 23 * 60, "23:00"
    # Each on a date of its own, since together they would make an impossible night.
    days = {date(2026, 3, 4) + timedelta(n): {name: values[name]} for n, name in enumerate(values)}
    rows = (
        f"{day}," + ",".join(str((values | cells)[n]) if n in days[day] else "" for n in values)
        for day in days
    )
    assert Reader(tmp_path_factory.mktemp("all"))("\n".join([f"date,{','.join(values)}", *rows])) == days


@given(cells=st.lists(st.text(st.sampled_from('0123456789.,:-/ +"\n;TZehmapr%²٣'), max_size=22), max_size=12))
def test_no_cell_breaks_the_reader(tmp_path_factory, cells):
    rows = "".join(f"{cell};1;;;\n2026-03-05;{cell};{cell};{cell};{cell}\n" for cell in cells)
    read = Reader(tmp_path_factory.mktemp("junk"))
    try:
        days = read("date;steps;bedtime;sleep_minutes;tag:tea\n2020-02-20;8000;;;\n" + rows)
    except Ambiguous:
        return
    except Unreadable as error:
        pytest.fail(str(error))
    assert days[date(2020, 2, 20)] == {"steps": 8000}
