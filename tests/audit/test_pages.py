"""The audit sees every realm and context, at the right moment, and names what it did not see."""

import json
import time
from urllib.request import Request, urlopen

import pytest

from conformance.audit.budget import Budget, apply_budget, is_exceeded
from conformance.audit.page import audit_url
from conformance.audit.rules import Settings
from conformance.audit.terminal import describe_sight
from conformance.browser.server import serve
from conformance.browser.workers import Workers
from conformance.files.audit import Audit
from conformance.messages.errors import CannotJudge
from tests.formats.schemas import fitting

# Each API gives `make`, `send`, `free` and `draw`.
LIBRARY = """
const bytes = Uint8Array.from({length: 4096}, (_, index) => index * 7);
const loop = (work, n = 0) => requestAnimationFrame(() => (work(n), loop(work, n + 1)));
function onGl(kind) {
  const gl = new OffscreenCanvas(1, 1).getContext(kind), AB = gl.ARRAY_BUFFER;
  const orphan = () => gl.bufferData(AB, 4096, gl.DYNAMIC_DRAW);
  const make = () => { const it = gl.createBuffer(); gl.bindBuffer(AB, it); orphan(); return it; };
  const send = (it, data = bytes) => (gl.bindBuffer(AB, it), gl.bufferSubData(AB, 0, data), it);
  const program = gl.createProgram();
  for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(type);
    const output = type === gl.VERTEX_SHADER ? "gl_Position" : "gl_FragColor";
    gl.shaderSource(shader, `void main() { ${output} = vec4(0); }`);
    gl.compileShader(shader); gl.attachShader(program, shader);
  }
  gl.linkProgram(program); gl.useProgram(program);
  const draw = () => (gl.clear(gl.COLOR_BUFFER_BIT), gl.drawArrays(gl.TRIANGLES, 0, 3));
  return {make, send, orphan, free: (it) => gl.deleteBuffer(it), draw, own: make()};
}
async function onGpu() {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const make = (mappedAtCreation) => device.createBuffer({size: 4096, usage: 0x28, mappedAtCreation});
  const send = (it, data = bytes) => (device.queue.writeBuffer(it, 0, data), it);
  const view = device.createTexture({size: [1], format: "r8unorm", usage: 0x10}).createView();
  const module = device.createShaderModule({code: `
    @vertex fn v() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn f() -> @location(0) vec4f { return vec4f(); }`});
  const fragment = {module, targets: [{format: "r8unorm"}]};
  const pipeline = device.createRenderPipeline({layout: "auto", vertex: {module}, fragment});
  function draw() {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({colorAttachments: [{view, loadOp: "clear", storeOp: "store"}]});
    pass.setPipeline(pipeline); pass.draw(3); pass.end();
    device.queue.submit([encoder.finish()]);
  }
  return {make, send, free: (it) => it.destroy(), draw, own: make()};
}
"""
OPENERS = {"webgl2": "onGl('webgl2')", "webgl": "onGl('webgl')", "webgpu": "await onGpu()"}
TIMED = "setInterval(() => (send(own), draw()), 16)"
WASTE, CLEAN = "loop(() => (send(own), draw()))", "loop(draw)"


def program(code, api="webgl2"):
    start = f"const {{make, send, orphan, free, draw, own}} = {OPENERS[api]}"
    return f"{LIBRARY}(async () => {{ {start}; {code} }})();"


def html(code, api="webgl2"):
    return f"<body><script>{program(code, api)}</script>"


def in_worker(code, options="{}"):
    blob = f"new Blob([{json.dumps(code)}], {{type: 'text/javascript'}})"
    return f"self.kept = new Worker(URL.createObjectURL({blob}), {options});"


@pytest.fixture
def audit(browser, tmp_path):
    def run(page, script=None, others=None, isolated=True, **settings):
        (tmp_path / "steps.py").write_text(script or "")
        given = Settings(**{"seconds": 1, "timeout": 60, **settings})
        with serve({"/": page, **(others or {})}, isolated=isolated) as origin:
            document = audit_url(browser, origin, "page", given, script and tmp_path / "steps.py")
        return Audit.model_validate(fitting(document, "audit"))

    return run


def status(audit, **budget):
    apply_budget(audit, Budget(**{"limits": {"findings": 0}, **budget}))
    try:
        return int(is_exceeded(audit))
    except CannotJudge:
        return 2


def symptoms(audit):
    assert audit.gaps == []
    return [each.symptom for each in audit.findings]


HIDDEN = {
    "a Worker": html(in_worker(program(WASTE)) + CLEAN),
    "a module Worker on WebGPU": html(in_worker(program(WASTE, "webgpu"), "{type: 'module'}") + CLEAN),
    "a Worker's Worker": html(in_worker(in_worker(program(TIMED))) + CLEAN),
    "WebGL1": html(f"const old = onGl('webgl'); loop(() => old.send(old.own)); {CLEAN}"),
    "a second document": html(CLEAN) + "<iframe src='/wasteful'></iframe>",
}


@pytest.mark.parametrize("place", HIDDEN)
def test_waste_beside_a_clean_context_is_seen(audit, place):
    found = audit(HIDDEN[place], others={"/wasteful": html(WASTE)})
    assert (symptoms(found), found.peak.redundant_bytes) == (["resent"], 4096)


@pytest.mark.parametrize("place", ["a Worker", "a Worker's Worker"])
def test_a_worker_waits_for_an_audit_that_is_slow_to_enter_it(audit, place, monkeypatch):
    attach = Workers._attach
    monkeypatch.setattr(Workers, "_attach", lambda *given: (time.sleep(0.5), attach(*given)))
    assert symptoms(audit(HIDDEN[place])) == ["resent"]


def test_a_worker_that_is_let_go_before_the_agent_is_in_is_named(audit, monkeypatch):
    prepare = Workers._prepare

    def let_go_first(workers, session, message):
        if message.get("method") == "Debugger.paused":
            workers._send(session, "Debugger.resume", {})
            time.sleep(0.5)
        prepare(workers, session, message)

    monkeypatch.setattr(Workers, "_prepare", let_go_first)
    found = audit(html(in_worker(program(TIMED)) + CLEAN))
    assert ([each.kind for each in found.gaps], status(found)) == (["worker"], 2)


def test_a_worker_of_a_frame_in_another_process_is_seen(audit):
    page = html(CLEAN) + "<iframe sandbox='allow-scripts' src='/other'></iframe>"
    found = audit(page, others={"/other": html(in_worker(program(TIMED)))}, isolated=False)
    assert symptoms(found) == ["resent"]


HABITS = {
    "new storage": ("loop(() => (free(send(make())), draw()))", ["recreated"]),
    "new storage before the old is freed": (
        "let old = own; loop(() => { const it = send(make()); free(old); old = it; draw(); })",
        ["recreated"],
    ),
    "a leak": ("const kept = []; loop(() => (kept.push(make()), draw()))", ["growing"]),
    "a cache that fills and stops": (
        "const kept = []; loop((n) => (n < 15 && kept.push(send(make())), draw()))",
        [],
    ),
    "new storage for new bytes": (
        "loop((n) => (bytes[0] = n, bytes[1] = n >> 8, free(send(make())), draw()))",
        [],
    ),
}


@pytest.mark.parametrize("api", ["webgl2", "webgpu"])
@pytest.mark.parametrize("habit", HABITS)
def test_storage_that_is_made_anew(audit, habit, api):
    code, expected = HABITS[habit]
    found = audit(html(code, api), frames=40)
    assert symptoms(found) == expected
    assert found.growth.live_bytes == (4096 if expected == ["growing"] else 0)


def test_a_new_mapped_buffer_for_the_same_bytes_is_waste(audit):
    fill = "new Uint8Array(it.getMappedRange()).set(bytes); it.unmap()"
    page = html(f"loop(() => {{ const it = make(true); {fill}; draw(); free(it); }})", "webgpu")
    assert symptoms(audit(page, frames=10)) == ["recreated"]


@pytest.mark.parametrize(("change", "expected"), [("", ["recreated"]), ("bytes[9] = n,", [])])
def test_orphaning_is_waste_only_for_the_same_bytes(audit, change, expected):
    found = audit(html(f"loop((n) => ({change} orphan(), send(own), draw()))"), frames=10)
    assert (symptoms(found), found.steady.redundant_bytes) == (expected, 4096 * len(expected))


def test_a_loading_screen_is_not_the_application_unless_frames_are_asked_for(audit):
    page = html("let ready; setTimeout(() => (ready = true), 4000); loop(() => (ready && send(own), draw()))")
    assert audit(page).steady.redundant_bytes == 4096
    assert len(audit(page, frames=3).frames) == 3


@pytest.mark.parametrize(
    ("code", "source"),
    [
        (TIMED, "a task that draws"),
        ("loop((n) => n % 3 || (send(own), draw()))", "an animation frame"),
    ],
)
def test_a_frame_is_a_stretch_that_draws(audit, code, source):
    found = audit(html(code), frames=10)
    assert (found.frame_source, found.steady.bytes, found.peak.bytes) == (source, 4096, 4096)


def test_waste_in_some_frames_breaks_a_limit_on_waste(audit):
    found = audit(html("loop((n) => (n % 3 || send(own), draw()))"), frames=20)
    assert (found.steady.redundant_bytes, status(found, limits={"redundant_bytes": 0})) == (0, 1)


@pytest.mark.parametrize(
    ("code", "name", "tolerated"),
    [
        (f"fetch('/level.bin'); {CLEAN}", "LEVEL.bin", 0),
        (f"Promise.reject(new Error('no analytics')); {WASTE}", "analytics", 1),
        (f"new SharedWorker('data:text/javascript,0'); {CLEAN}", "SharedWorker", 0),
        (f"navigator.serviceWorker.register('/sw.js').catch(() => {{}}); {CLEAN}", "sw.js", 0),
    ],
)
def test_what_was_not_seen_is_no_pass_until_it_is_tolerated_by_name(audit, code, name, tolerated):
    found = audit(html(code), frames=20)
    assert [status(found, tolerate=names) for names in ([], ["another"], [name])] == [2, 2, tolerated]


def test_a_worker_that_never_yields_is_named(audit):
    found = audit(html(in_worker(program("for (;;) send(own)")) + CLEAN), timeout=18)
    assert ([each.kind for each in found.gaps], status(found)) == (["worker"], 2)


DRAGGED = html(f"addEventListener('pointermove', (event) => event.buttons && send(own)); send(own); {CLEAN}")
DRAG = """
def run(page, audit):
    audit.start()
    page.mouse.down()
    for x in range(6):
        page.mouse.move(10 + x, 10)
        page.evaluate("new Promise(requestAnimationFrame)")
"""


def test_a_script_gives_input_and_the_report_says_when_there_was_none(audit):
    driven, left_alone = audit(DRAGGED, DRAG), audit(DRAGGED)
    assert (driven.had_input, status(driven), status(left_alone)) == (True, 1, 0)
    assert "there was no input" in describe_sight(left_alone)


@pytest.mark.parametrize(
    ("body", "cause"),
    [("pass", "never called audit.start()"), ("audit.start(); 1 / 0", "line 1: ZeroDivisionError")],
)
def test_a_script_that_did_not_do_its_work_is_no_pass(audit, body, cause):
    found = audit(DRAGGED, f"def run(page, audit): {body}")
    assert (status(found, tolerate=[cause]), cause in found.gaps[0].text) == (2, True)


def test_a_long_warm_up_is_kept_or_else_noted(audit):
    assert audit(html(WASTE), frames=12, warm_up=9).warm_up_frames == 9
    assert (
        audit(html(WASTE), frames=8, warm_up=9).notes[0].startswith("The warm-up was cut from 9 frames to 4")
    )


def test_typed_arrays_are_what_they_were_and_shared_memory_is_there(audit):
    checks = """class Mine extends Float32Array {}
      const big = new Float32Array(999);
      if (big.constructor !== Float32Array || !(big.slice() instanceof Float32Array)
        || !(new Mine(999) instanceof Mine) || Float32Array.from([2])[0] !== 2
        || Float32Array.name !== "Float32Array") throw new Error("changed");
      new SharedArrayBuffer(4);"""
    assert symptoms(audit(html(checks + CLEAN), frames=4)) == []


def test_the_server_gives_a_range_so_that_a_video_can_seek(tmp_path):
    (tmp_path / "clip.webm").write_bytes(b"0123456789")
    with serve({"/": tmp_path}) as origin:
        reply = urlopen(Request(f"{origin}/clip.webm", headers={"Range": "bytes=2-4"}))
        assert (reply.status, reply.read()) == (206, b"234")
