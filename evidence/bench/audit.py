"""What an audit costs: the frame rate of the examples, and a frame of 2,315 writes and 4.1 MB.

The frame is that of a wasteful game: 62 instance buffers sent unchanged, and 2,253 small uniform writes, of
which a third are unchanged, a third carry one camera, and a third are each their own.
"""

import gc
import json
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import wgpu

from conformance.audit import mark_frame, recording
from conformance.audit.document import Circumstances, audit_document
from conformance.audit.page_agent import MARK, Realm, agent_script
from conformance.audit.rules import BATCH_FRAMES, Settings
from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from evidence.bench.figures import Figure
from evidence.engines.runs import ROOT

SIZES = [64_000] * 62 + [64] * 1491 + [48] * 762
ROUNDS = 11
EXAMPLES = ("instances", "dynamic-usage", "split-group", "shadow-filter", "rtt", "video", "game", "map")
EXAMPLE_ROUNDS = 3
# The browser gives an animation frame only when the page and the GPU have finished the last.
FRAME_RATE = """async () => {
  const frame = () => new Promise(bareAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  const start = await frame();
  let [frames, now] = [0, start];
  for (; now - start < 1500; frames++) now = await frame();
  return frames / (now - start);
}"""

PAGE = f"""<script type="module">
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
const writes = {SIZES}.map((size) => [device.createBuffer({{ size, usage }}), new Float32Array(size / 4)]);
let frame = 0;
// Times each frame from its start, where the agent closes the one before, until the GPU has its data.
window.run = async (frames) => {{
  let spent = 0;
  for (let count = 0; count < frames; count++) {{
    let start;
    bareAnimationFrame(() => (start = performance.now()));
    await new Promise(requestAnimationFrame);
    frame++;
    writes.forEach(([buffer, data], index) => {{
      if (data.length < 100 && index % 3) data[0] = index % 3 === 1 ? frame : frame + index / 4096;
      device.queue.writeBuffer(buffer, 0, data);
    }});
    device.queue.submit([]);
    await device.queue.onSubmittedWorkDone();
    spent += performance.now() - start;
  }}
  return spent;
}};
</script>"""


def measure() -> list[Figure]:
    page_time, page_memory = _in_chromium()
    python_time, python_memory = _on_wgpu_py()
    return [
        *_frame_rates(),
        Figure("audited / bare frame of 2,315 writes, Chromium WebGPU", page_time),
        Figure("audited / bare frame of 2,315 writes, wgpu-py", python_time),
        Figure("audit memory after ten times the frames, Chromium", [page_memory], "≤ 1.1"),
        Figure("audit memory after ten times the frames, wgpu-py", [python_memory], "≤ 1.1"),
    ]


def _frame_rates() -> Iterator[Figure]:
    settings = Settings(frames=100_000)
    with open_browser() as browser, serve({"/": ROOT}) as origin:

        def rate(example: str, realm: Realm | None) -> float:
            with browser.new_page() as page:
                page.add_init_script("window.bareAnimationFrame = requestAnimationFrame")
                if realm:
                    page.on("console", partial(_hear, realm))
                    page.add_init_script(agent_script(settings))
                page.goto(f"{origin}/examples/audit/{example}.html")
                frames_per_ms: float = page.evaluate(FRAME_RATE)
            assert not realm or any(each["draws"] for each in realm.timeline.frames), example
            return frames_per_ms

        for example in EXAMPLES:
            ratios = [rate(example, None) / rate(example, Realm(settings)) for _ in range(EXAMPLE_ROUNDS)]
            yield Figure(f"bare / audited frame rate, {example}.html", ratios, "≤ 1.2")


def _hear(realm: Realm, message: Any) -> None:
    if message.text.startswith(MARK):
        realm.receive(json.loads(message.text.removeprefix(MARK)))


def _interleaved(bare: Callable[[], float], audited: Callable[[], float]) -> list[float]:
    bare(), audited()
    return [audited() / bare() for _ in range(ROUNDS)]


def _growth(run: Callable[[int], object], memory: Callable[[], int], frames: int) -> float:
    run(frames)
    first = memory()
    run(9 * frames)
    return memory() / first


def _check(audit: dict[str, Any]) -> None:
    """A quick audit that saw nothing would prove nothing."""
    steady, symptoms = audit["steady"], {finding["symptom"] for finding in audit["findings"]}
    assert (steady["calls"], steady["bytes"]) == (2315, 4_100_000), steady
    assert symptoms == {"resent", "split-group"}, symptoms


def _in_chromium() -> tuple[list[float], float]:
    settings = Settings(frames=100_000)
    realm = Realm(settings)
    with open_browser() as browser, serve({"/": PAGE}) as origin:

        def open_page(*scripts: str) -> Any:
            page = browser.new_page()
            page.on("console", partial(_hear, realm))
            page.add_init_script(";".join(["window.bareAnimationFrame = requestAnimationFrame", *scripts]))
            page.goto(origin)
            page.wait_for_function("'run' in window")
            return page

        bare, audited = open_page(), open_page(agent_script(settings))
        inspector = audited.context.new_cdp_session(audited)

        def run_audited(frames: int = BATCH_FRAMES) -> float:
            spent: float = audited.evaluate(f"run({frames})")
            return spent

        def memory() -> int:
            inspector.send("HeapProfiler.collectGarbage")
            usage = inspector.send("Runtime.getHeapUsage")
            return int(usage["usedSize"] + usage["backingStorageSize"])

        growth = _growth(run_audited, memory, 35)
        ratio = _interleaved(lambda: bare.evaluate(f"run({BATCH_FRAMES})"), run_audited)
    _check(audit_document([realm.timeline], settings, Circumstances("", [], "", 1, 0)))
    return ratio, growth


def _on_wgpu_py() -> tuple[list[float], float]:
    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    usage = wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_DST
    writes = [
        (device.create_buffer(size=size, usage=usage), np.zeros(size // 4, np.float32)) for size in SIZES
    ]
    numbers = iter(range(1, 1 << 20))

    def run(frames: int) -> float:
        start = time.perf_counter()
        for _, frame in zip(range(frames), numbers, strict=False):
            for index, (buffer, data) in enumerate(writes):
                if len(data) < 100 and index % 3:
                    data[0] = frame if index % 3 == 1 else frame + index / 4096
                device.queue.write_buffer(buffer, 0, data)
            device.queue.submit([])
            device.queue.on_submitted_work_done_sync()
            mark_frame()
        return time.perf_counter() - start

    def run_audited() -> float:
        with recording(warm_up=1) as audit:
            run(2)
            spent = run(5)
            _check(audit.report())
        return spent

    def memory() -> int:
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    ratio = _interleaved(lambda: run(5), run_audited)
    tracemalloc.start()
    with recording():
        growth = _growth(run, memory, 10)
    tracemalloc.stop()
    return ratio, growth
