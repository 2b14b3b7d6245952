"""Python's counterparts of the values that a call's JSON describes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

DTYPES = {
    "Uint8Array": np.uint8,
    "Uint8ClampedArray": np.uint8,
    "Int8Array": np.int8,
    "Uint16Array": np.uint16,
    "Int16Array": np.int16,
    "Float16Array": np.float16,
    "Uint32Array": np.uint32,
    "Int32Array": np.int32,
    "Float32Array": np.float32,
    "Float64Array": np.float64,
    "BigInt64Array": np.int64,
    "BigUint64Array": np.uint64,
}
MARGIN = 8


class Hostile:
    def __getattribute__(self, name: str) -> Any:
        raise RuntimeError("a hostile argument was read")


class OneShot:
    def __init__(self, items: list[Any]) -> None:
        self._items = iter(items)
        self.is_started = False

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        self.is_started = True
        return next(self._items)


def materialise(value: Any) -> Any:
    if type(value) is not dict or "$" not in value:
        return value
    tag = value["$"]
    if value.get("detached"):
        released = memoryview(bytearray(value["length"]))
        released.release()
        return released
    if "length" in value:
        if tag.endswith("Buffer"):
            return bytearray(value["length"])
        margin = MARGIN if "within" in value else 0
        # The pages of a huge array are never touched, so it costs nothing.
        array = np.zeros(value["length"] + 2 * margin, DTYPES.get(tag, np.uint8))[
            margin : margin + value["length"]
        ]
        return memoryview(array.data) if tag == "DataView" else array
    if tag == "iterable":
        return OneShot(value["items"])
    return Hostile() if tag == "hostile" else None
