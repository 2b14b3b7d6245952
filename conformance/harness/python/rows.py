"""Data as it crosses the protocol: in hexadecimal or, if it is large, as distinct rows and their order."""

from typing import TypedDict

from refmodel.core.rows import MOST_SPELT_BYTES, Data, Rows

# Only wrong data has more, and its first rows tell that.
MOST_DISTINCT_BYTES = 8 << 20
# A program's long buffers are made of a few rows of this many.
BUFFER_ROW_BYTES = 4084


class JsonRows(TypedDict):
    rows: list[str]
    order: list[int]


JsonData = str | JsonRows


def decoded_data(data: JsonData) -> Data:
    if isinstance(data, str):
        return bytes.fromhex(data)
    return Rows(list(map(bytes.fromhex, data["rows"])), data["order"])


def packed(data: memoryview, row_bytes: int) -> JsonData:
    if len(data) <= MOST_SPELT_BYTES:
        return data.hex()
    places: dict[bytes, int] = {}
    order = []
    for start in range(0, len(data), row_bytes):
        order.append(places.setdefault(bytes(data[start : start + row_bytes]), len(places)))
        if len(places) * row_bytes > MOST_DISTINCT_BYTES:
            break
    return {"rows": [row.hex() for row in places], "order": order}
