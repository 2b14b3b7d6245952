"""How fast the suite checks calls in Chromium, against crossing to the page once for each call."""

import time
from contextlib import closing
from statistics import median
from typing import Any

from conformance.browser.chromium import chromium
from conformance.browser.server import serve
from conformance.generate import DEFAULT_ROUNDS
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from conformance.workers.targets import Target
from evidence.bench.suite import REPEATS, certify, replay_rate

CALLS = 500
SET_UP = """() => {
  self.gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, 64, gl.STATIC_DRAW);
}"""
ONE_CALL = (
    "(length) => (gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Uint8Array(length)), { calls: 1, bytes: length })"
)


def measure() -> list[tuple[str, float, str]]:
    whole, counters = [], []
    with (
        serve({"/": "<!doctype html>"}) as origin,
        chromium() as browser,
        closing(Session(Target("chromium"), DEFAULT_TIMEOUT)) as session,
    ):
        page = browser.new_page()
        page.goto(origin)
        page.evaluate(SET_UP)
        for _ in range(REPEATS):
            baseline = _evaluate_rate(page)
            counters.append(replay_rate(session, ("counters",), rounds=DEFAULT_ROUNDS) / baseline)
            run = certify("chromium", DEFAULT_ROUNDS)
            whole.append(run.calls / run.seconds / baseline)
    return [
        ("Chromium, upload calls checked a second / one evaluate for each", median(counters), "≥ 10"),
        ("certify chromium, all profiles and start-up included / the same", median(whole), "≥ 10"),
    ]


def _evaluate_rate(page: Any) -> float:
    started = time.perf_counter()
    for _ in range(CALLS):
        page.evaluate(ONE_CALL, 64)
    return CALLS / (time.perf_counter() - started)
