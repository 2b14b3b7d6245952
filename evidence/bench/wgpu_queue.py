"""What counting adds to a 64-byte `write_buffer` on wgpu-py, as a ratio to the bare call."""

import time
from typing import Any

import wgpu

from backends.counters import wrap_wgpu
from evidence.bench.figures import Figure

BATCHES = 300
CALLS_PER_BATCH = 100


def measure() -> list[Figure]:
    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    queue, buffer = device.queue, device.create_buffer(size=64, usage="COPY_DST|COPY_SRC")
    bare = queue.write_buffer
    wrap_wgpu(queue)

    def seconds(write: Any) -> float:
        data, started = bytes(64), time.perf_counter()
        for _ in range(CALLS_PER_BATCH):
            write(buffer, 0, data)
        elapsed = time.perf_counter() - started
        queue.read_buffer(buffer)
        return elapsed

    ratios = [seconds(queue.write_buffer) / seconds(bare) for _ in range(BATCHES)]
    return [Figure("wgpu-py: counted write_buffer / bare", ratios, "≤ 1.15")]
