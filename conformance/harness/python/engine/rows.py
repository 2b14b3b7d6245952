"""Data as it crosses the protocol: in hexadecimal or, if it is large, as distinct rows and their order."""

from typing import TypedDict

MOST_SPELT_BYTES = 64 << 10
# Only wrong data has more, and its first rows tell that.
MOST_DISTINCT_BYTES = 8 << 20
# A program's long buffers are made of a few rows of this many.
BUFFER_ROW_BYTES = 4084


class Rows(TypedDict):
    rows: list[str]
    order: list[int]


Data = str | Rows


def unpacked(data: Data) -> bytes:
    if isinstance(data, str):
        return bytes.fromhex(data)
    rows = list(map(bytes.fromhex, data["rows"]))
    return b"".join(rows[place] for place in data["order"])


def packed(data: memoryview, row_bytes: int) -> Data:
    if len(data) <= MOST_SPELT_BYTES:
        return data.hex()
    places: dict[bytes, int] = {}
    order = []
    for start in range(0, len(data), row_bytes):
        order.append(places.setdefault(bytes(data[start : start + row_bytes]), len(places)))
        if len(places) * row_bytes > MOST_DISTINCT_BYTES:
            break
    return {"rows": [row.hex() for row in places], "order": order}
