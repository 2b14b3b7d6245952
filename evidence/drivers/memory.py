"""Gives a call's source bytes that differ from the destination's."""

import numpy as np

SOURCE_BYTE = 0x3C
"""Repeated, it converts to neither 0 nor 1 in any format: new colours are 0, and new depths 1."""


def fill_sources(args, byte):
    for value in args:
        if isinstance(value, np.ndarray | memoryview | bytearray):
            np.frombuffer(value, np.uint8)[:] = byte
