"""What an engine reads back itself, in the form of what a draw had bound. Its twin is reading.js."""

import numpy as np

from conformance.harness.python.profiles.engine.resources import Resources
from conformance.harness.python.rows import BUFFER_ROW_BYTES, packed
from conformance.harness.python.steps import Observation, Unseen


def read_back(resources: Resources, name: str) -> Observation:
    given, is_of_a_buffer = resources.read(name)
    try:
        data = memoryview(given).tobytes()  # type: ignore[arg-type]
    except TypeError:
        raise Unseen(f"read() must return bytes or an array, and not {type(given).__name__}") from None
    if is_of_a_buffer:
        return {"buffers": [packed(memoryview(data), BUFFER_ROW_BYTES)]}
    values = np.frombuffer(data, np.uint8).astype("<f4") / np.float32(255)
    return {"readBytes": len(data), "values": [values.tobytes().hex()]}
