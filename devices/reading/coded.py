"""A column held as its different values and a small number for each row.

Most cells of a big table repeat. This way a cell takes a byte or two, and each text is read only once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", covariant=True)
U = TypeVar("U")
Indices = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Coded(Sequence[T]):
    distinct: Sequence[T]  # each is in some row; they come in the order of their first rows
    codes: Indices

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Any) -> Any:
        return self.distinct[self.codes[index]]

    def __iter__(self) -> Iterator[T]:
        return map(self.distinct.__getitem__, self.codes.data)

    def map(self, change: Callable[[T], U]) -> "Coded[U]":
        return Coded([change(value) for value in self.distinct], self.codes)

    def where(self, test: Callable[[T], object]) -> Indices:
        """The rows whose value passes."""
        return np.flatnonzero(np.array([bool(test(value)) for value in self.distinct], bool)[self.codes])

    def pick(self, rows: Indices) -> Iterator[T]:
        return map(self.distinct.__getitem__, self.codes[rows].data)

    def only(self, rows: Indices) -> "Coded[T]":
        """The column of just these rows, with no trace of the others' values."""
        if len(rows) == len(self):
            return self
        return coded(self.codes[rows].data).map(self.distinct.__getitem__)

    def groups(self) -> dict[T, Indices]:
        """The rows of each value."""
        ends = np.bincount(self.codes).cumsum()
        return dict(zip(self.distinct, np.split(self.codes.argsort(kind="stable"), ends)[:-1], strict=True))


class Coder(Generic[U]):
    """Builds a column from a few rows at a time."""

    def __init__(self) -> None:
        self.known: defaultdict[U, int] = defaultdict(count().__next__)
        self._parts = [np.empty(0, np.uint8)]

    def add(self, values: Iterable[U]) -> None:
        codes = np.fromiter(map(self.known.__getitem__, values), np.uint32)
        self._parts.append(codes.astype(np.min_scalar_type(len(self.known))))

    def column(self) -> Coded[U]:
        self._parts = [np.concatenate(self._parts)]
        return Coded(list(self.known), self._parts[0])


def coded(values: Iterable[U]) -> Coded[U]:
    coder: Coder[U] = Coder()
    coder.add(values)
    return coder.column()
