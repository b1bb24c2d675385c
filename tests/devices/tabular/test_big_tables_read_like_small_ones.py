"""A table is read a piece at a time. Here the pieces are made tiny, so that small tables have many."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.reading import body, delimited, shelf
from devices.reading.coded import coded
from devices.reading.report import Unreadable
from devices.records import Record
from tests.devices.tabular.reader import MARCH_4, MARCH_5, MARCH_6


@pytest.fixture(autouse=True)
def tiny_pieces(monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK", 7)
    monkeypatch.setattr(body, "CELLS_AT_ONCE", 5)
    monkeypatch.setattr(body, "FEWEST_ROWS_AT_ONCE", 1)
    monkeypatch.setattr(shelf, "IN_MEMORY_BYTES", 100)


@pytest.mark.parametrize("chunk", [7, 12, 13, 14, 15])  # the first line ends among these
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_rows_keep_their_line_numbers_past_quotes_that_span_lines_or_never_close(
    read, end, chunk, monkeypatch
):
    monkeypatch.setattr(delimited, "CHUNK", chunk)
    lines = [
        "date,steps,x",
        '2026-03-04,1,"a',
        'b"',
        '2026-03-03,9,"open',
        "2026-03-05,2,",
        "2026-03-06,-1,",
        "",
    ]
    assert read(end.join(lines)) == {MARCH_4: {"steps": 1}, MARCH_5: {"steps": 2}}
    assert read.skipped == ["table.csv, row 4", "table.csv, row 6 (-1)"]


def test_the_last_row_of_another_member_settles_how_the_first_is_read(read):
    rows = ["ann,04/03/2026,1.250", *(f"m{n},05/03/2026,1.500" for n in range(300)), 'bo,13/03/2026,"80,5"']
    days = read("\n".join(["member,date,caffeine_mg", *rows, ""]), member="ann")
    assert days == {MARCH_4: {"caffeine_mg": 1250}}


def test_members_whose_rows_are_mixed_each_get_their_own(read):
    dates = [date(2025, 1, 1) + timedelta(n) for n in range(300)]
    rows = [
        f"{who},{day},{n + more}" for n, day in enumerate(dates, 1) for who, more in (("a", 0), ("b", 500))
    ]
    days = read("\n".join(["member,date,steps", *rows, ""]), member="b")
    assert days == {day: {"steps": 500 + n} for n, day in enumerate(dates, 1)}


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (delimited, "MAX_BYTES", "GB"),
        (delimited, "MAX_LINE", "2 characters"),
        (body, "MAX_COLUMNS", "2 columns"),
        (body, "MAX_CELLS", "2 cells"),
        (body, "MAX_DIFFERENT", "2 different"),
    ],
)
def test_a_table_past_a_limit_is_refused_with_that_limit(read, monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(Unreadable, match=f"{words}.*the limit for a table"):
        read("date,steps,mood\n2026-03-04,1,3\n")


def test_records_that_are_taken_back_leave_the_earlier_ones():
    first, second = (Record("oura", str(day), day, "{}") for day in (MARCH_5, MARCH_6))
    records = shelf.Shelf()
    records.put("ann", [first])
    mark = records.mark()
    records.put("ann", [second])
    records.put("bo", [second])
    records.take_back(mark)
    assert dict(records) == {"ann": [first]}


@given(st.lists(st.sampled_from("abcd")))
def test_a_coded_column_behaves_as_its_list(texts):
    column = coded(texts)
    kept = column.only(column.where(lambda text: text != "a"))
    assert list(kept) == [text for text in texts if text != "a"] and "a" not in kept.distinct
    places = {text: [i for i, other in enumerate(texts) if other == text] for text in texts}
    assert {text: list(rows) for text, rows in column.groups().items()} == places
