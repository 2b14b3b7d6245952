"""The commands in Firefox. `make certify` and `make faults` judge its verdicts."""

import json
from contextlib import closing

from conformance.judge import plan
from conformance.workers.session import Session
from conformance.workers.targets import Target
from tests.support import ROOT, gpuconform

PAGE = ROOT / "tests/audit/samples/every-frame.html"
ONLY_IN_FIREFOX = """
import { readCounters as right } from "./counters.mjs";
export { wrapWebGPU } from "./counters.mjs";
const extra: number = navigator.userAgent.includes("Firefox") ? 2 : 1;
export const readCounters = () => ({ ...right(), "gpu.uploadCalls": extra * right()["gpu.uploadCalls"] });
"""


def test_a_reproducer_is_replayed_in_the_browser_that_found_it(tmp_path):
    (tmp_path / "counters.mjs").write_bytes((ROOT / "examples/queue-counters.mjs").read_bytes())
    (tmp_path / "mine.ts").write_text(ONLY_IN_FIREFOX)
    options = "--browser=Firefox", "--clause=CNT-2", "--rounds=0", "--timeout=120", "--out=.", "--verbose"
    result = gpuconform("certify", "mine.ts", *options, cwd=tmp_path)
    assert (result.returncode, "on Firefox " in result.stdout) == (1, True), result.stderr
    [target] = json.loads((tmp_path / "report.json").read_text())["targets"]
    assert " > eval" not in json.dumps(target["causes"])
    reproducer = target["causes"][0]["reproducer"]
    assert gpuconform("replay", reproducer, cwd=tmp_path).returncode == 1
    assert gpuconform("replay", reproducer, "--browser=chromium", cwd=tmp_path).returncode == 0


def test_the_target_is_not_blamed_for_what_firefox_does():
    """It cannot copy a VideoFrame on WebGPU, and never frees an element that a WeakRef points at."""
    canvas = {"op": "texture", "name": "a", "width": 1, "height": 1, "source": "canvas"}
    steps = [{"op": "repeat", "steps": [canvas, {"op": "dispose", "name": "a"}]}, {"op": "collect"}]
    with closing(Session(Target("firefox"), timeout=120)) as session:
        session.start()
        webgl, webgpu = (each for each in session.bindings if each.profile == "lifetime")
        outcome = session.run(webgl, plan({"profile": "lifetime", "steps": steps}))
    assert (outcome.judgement.violations, "LIFE-4" in outcome.judgement.exercised) == ({}, True)
    assert webgpu.lacks["video-frame"] == "the browser cannot copy a VideoFrame"
    assert "video-frame" not in webgl.lacks
    assert (webgl.limits["index"].most, "index" in webgpu.limits) == (63, False)


def test_an_error_in_loading_names_the_line_of_the_source(tmp_path):
    (tmp_path / "mine.ts").write_text("type Unused = 1;\n\nthrow new Error('no');")
    result = gpuconform("certify", "mine.ts", "--browser=firefox", cwd=tmp_path)
    assert (result.returncode, "mine.ts:3:" in result.stderr) == (2, True), result.stderr


def test_an_audit_finds_the_waste_and_names_a_worker_that_it_cannot_watch(tmp_path):
    (tmp_path / "budget.toml").write_text("calls = 1")
    (tmp_path / "pyproject.toml").write_text("[tool.gpuconform]\nbrowser = 'firefox'")
    result = gpuconform("audit", f"{PAGE}?worker", "--seconds=1", "--budget=budget.toml", cwd=tmp_path)
    audit = json.loads((tmp_path / "gpuconform-out/audit.json").read_text())
    [finding] = audit["findings"]
    assert (finding["symptom"], finding["wasted_bytes"]) == ("resent", 4096)
    assert finding["site"].startswith("frame (every-frame.html?worker:8:")
    assert (result.returncode, [each["kind"] for each in audit["gaps"]]) == (2, ["worker"])
