"""Large data as rows, few of which are distinct.

A large picture repeats a small tile, so 2,048 rows are a few objects that are each listed many times. All
work on it is done once for each distinct row, and only those cross to a target and back.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")

MOST_SPELT_BYTES = 64 << 10


@dataclass(frozen=True)
class Rows:
    rows: list[bytes]
    order: list[int]
    """The data is these rows, one after another."""


Data = bytes | Rows


def map_rows(work: Callable[..., Result], *lists: Sequence[Any]) -> list[Result]:
    """Like `map`, but the very same arguments give the very same result, which is worked out once."""
    arguments = list(zip(*lists, strict=False))
    keys = list(zip(*(map(id, each) for each in lists), strict=False))
    results = {key: work(*own) for key, own in dict(zip(keys, arguments, strict=True)).items()}
    return list(map(results.__getitem__, keys))


def data_of(rows: Sequence[bytes]) -> Data:
    if sum(map(len, rows)) <= MOST_SPELT_BYTES:
        return b"".join(rows)
    places = {row: place for place, row in enumerate(dict.fromkeys(rows))}
    return Rows(list(places), [places[row] for row in rows])


def rows_of(data: Data, row_bytes: int) -> list[bytes]:
    """Equal rows are one object. Data that is in rows already keeps its own."""
    if isinstance(data, Rows):
        return [data.rows[place] for place in data.order]
    distinct: dict[bytes, bytes] = {}
    rows = (data[start : start + row_bytes] for start in range(0, len(data), row_bytes))
    return [distinct.setdefault(row, row) for row in rows]


def bytes_of(data: Data) -> bytes:
    return b"".join(data.rows[place] for place in data.order) if isinstance(data, Rows) else data


def length_of(data: Data) -> int:
    return sum(len(data.rows[place]) for place in data.order) if isinstance(data, Rows) else len(data)
