"""How a WebGL call is refused."""

from collections.abc import Mapping
from typing import TypeVar

INVALID_ENUM = 0x0500
INVALID_VALUE = 0x0501
INVALID_OPERATION = 0x0502
OUT_OF_MEMORY = 0x0505

MAX_BYTES = 2**31 - 1
"""Drivers keep sizes and strides in 32 bits."""

Value = TypeVar("Value")


class RefusedError(Exception):
    """Ends a call before the driver sees it. `WebGL2` keeps the code for `get_error`."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


def require(condition: object, code: int) -> None:
    if not condition:
        raise RefusedError(code)


def look_up(table: Mapping[int, Value], enum: int) -> Value:
    require(enum in table, INVALID_ENUM)
    return table[enum]


def present(value: Value | None) -> Value:
    """For a binding or an image that the call needs."""
    if value is None:
        raise RefusedError(INVALID_OPERATION)
    return value
