"""Gives a call's source bytes that differ from the destination's."""

from collections.abc import Iterable

import numpy as np

SOURCE_BYTE = 0x3C
"""Repeated, it converts to neither 0 nor 1 in any format: new colours are 0, and new depths 1."""


def fill_sources(args: Iterable[object], byte: int) -> None:
    for value in args:
        if isinstance(value, np.ndarray | memoryview | bytearray):
            np.frombuffer(value, np.uint8)[:] = byte
