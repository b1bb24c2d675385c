"""A cohort folder: `minutes.npz`, and what `labels.csv` knows of the same people."""

import zipfile
import zlib
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from devices.daytable import Floats
from insights.methods.activity2vec.symbols import Segments, segment
from insights.methods.activity2vec.wear import DAY, OFF_AFTER, is_dead
from insights.methods.screening.likeness import like_a_watch

MOST_BYTES = 4 * 2**30  # unpacked: a week of both channels for 100,000 people
RANGES = {"age": (0, 120), "bmi": (8, 150)}
SEXES = {"female": 0, "male": 1}


class BadCohort(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class LabelledCohort:
    ids: list[str]
    minutes: dict[str, NDArray[Any]]  # by channel: people × days × 1440
    traits: Floats  # people × (age, 1 if male, BMI), NaN for unknown
    labels: dict[str, Floats]  # by condition: 1, 0 or NaN

    def wearers(
        self, channels: tuple[str, ...], length: int = DAY, *, but: Container[int] = ()
    ) -> dict[int, Segments]:
        """By row, those for whom all these channels worked. A dead one would read as a week of rest."""
        found = {}
        for row in range(len(self.ids)):
            minutes = {name: self.minutes[name][row] for name in channels}
            if row in but or any(is_dead(name, values) for name, values in minutes.items()):
                continue
            if channels == ("steps",):  # the model for members
                minutes = {"steps": like_a_watch(minutes["steps"])}
            if len((segments := segment(minutes, length)).counts):
                found[row] = segments
        return found


def read_cohort(folder: Path, *, labelled: bool) -> LabelledCohort:
    """Anyone whom `labels.csv` leaves out is unlabelled. Unless `labelled`, its conditions are not read."""
    ids, minutes = _minutes(folder / "minutes.npz")
    path = folder / "labels.csv"
    table = _table(path, ids)
    if labelled and table.empty:
        raise BadCohort(f"{path} is missing or empty, and training needs labels.")
    known = table.reindex(columns=["age", "sex", "bmi"], fill_value="")
    traits = np.column_stack([_number(known["age"]), _coded(known["sex"], SEXES), _number(known["bmi"])])
    conditions = [name for name in table.columns if labelled and name not in known]
    yes_no = {"0": 0, "1": 1, "0.0": 0, "1.0": 1}
    return LabelledCohort(ids, minutes, traits, {name: _coded(table[name], yes_no) for name in conditions})


def _minutes(path: Path) -> tuple[list[str], dict[str, NDArray[Any]]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise BadCohort(f"{path} unpacks to more than {MOST_BYTES >> 30} GB.")
        with np.load(path, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in ("seqn", *OFF_AFTER) if name in stored}
    except (OSError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise BadCohort(f"Cannot read {path}: {error}") from None
    if "seqn" not in arrays or len(arrays) == 1:
        raise BadCohort(f"{path} needs the array `seqn`, and `counts` or `steps`.")
    ids = [_plain_id(str(seqn)) for seqn in arrays.pop("seqn").ravel().tolist()]
    if not ids or len(set(ids)) < len(ids):
        raise BadCohort(f"`seqn` in {path} must name each person once.")
    days = max(1, *(array.shape[1] if array.ndim == 3 else 0 for array in arrays.values()))
    for name, array in arrays.items():
        if array.shape != (len(ids), days, DAY) or array.dtype.kind not in "uif":
            wanted = f"numbers for {len(ids)} people × days × {DAY} minutes"
            raise BadCohort(f"`{name}` in {path} must be {wanted}, but is {array.dtype} {array.shape}.")
    return ids, arrays


def _table(path: Path, ids: list[str]) -> pd.DataFrame:
    """Text in lower case, with a row for each of `ids`. No columns if the file is missing or lists nobody."""
    try:
        table = pd.read_csv(path, dtype=str, index_col=False).dropna(how="all")
    except (FileNotFoundError, pd.errors.EmptyDataError):
        table = pd.DataFrame()
    except (OSError, ValueError) as error:
        raise BadCohort(f"Cannot read {path}: {error}") from None
    if table.empty:
        return pd.DataFrame(index=ids)
    table = table.rename(columns=lambda name: name.strip().lower())
    if "seqn" not in table:
        raise BadCohort(f"{path} needs a column `seqn`, and commas between its columns.")
    table.index = pd.Index(table.pop("seqn").fillna("").map(_plain_id))
    if table.index.has_duplicates:
        raise BadCohort(f"{path} lists seqn {table.index[table.index.duplicated()][0]} twice.")
    if not table.index.isin(ids).any():
        raise BadCohort(f"No seqn in {path} is in minutes.npz.")
    return table.reindex(ids).fillna("").map(lambda cell: cell.strip().lower())


def _plain_id(text: str) -> str:
    return text.strip().removesuffix(".0")


def _number(cells: "pd.Series[str]") -> Floats:
    low, high = RANGES[str(cells.name)]
    values = pd.to_numeric(cells, errors="coerce")
    return _checked(cells, values.where(values.between(low, high)), f"a number from {low} to {high}")


def _coded(cells: "pd.Series[str]", codes: dict[str, int]) -> Floats:
    return _checked(cells, cells.map(codes), ", ".join(list(codes)[:2]))


def _checked(cells: "pd.Series[str]", values: "pd.Series[Any]", wanted: str) -> Floats:
    if len(bad := cells[values.isna() & (cells != "")]):
        where = f"`{cells.name}` is “{bad.iloc[0][:40]}” for seqn {bad.index[0]}"
        raise BadCohort(f"In labels.csv, {where}. It must be {wanted} or empty.")
    return values.to_numpy(float)
