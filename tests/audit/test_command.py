"""`gpuconform audit` as a user runs it."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from conformance.audit.budget import is_exceeded
from conformance.browser.server import serve
from conformance.files.audit import Audit
from conformance.messages.errors import CannotJudge

EXAMPLES = Path(__file__).parents[2] / "examples/audit"

GL = """
import moderngl
context = moderngl.create_context(standalone=True, backend="egl")
buffer = context.buffer(reserve=64)
"""
WGPU = """
import wgpu
device = wgpu.utils.get_default_device()
queue, buffer = device.queue, device.create_buffer(size=64, usage="COPY_DST")
"""
CANVAS = (
    WGPU
    + """
from rendercanvas.auto import RenderCanvas, loop
canvas = RenderCanvas(size=(8, 8))
canvas.get_wgpu_context().configure(device=device, format=None)
"""
)
PAGE = """<script>
const gl = document.createElement("canvas").getContext("webgl2");
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
const upload = () => gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(64), gl.STATIC_DRAW);
const run = (frames) => frames && requestAnimationFrame(() => { upload(); run(frames - 1); });
%s
</script>"""
RESENT = (1, 64, 64, "FRAME-2 resent")


def test_a_pygfx_script_is_audited_unmodified(command, summary):
    audit = command(EXAMPLES / "pygfx_scene.py", "--frames", 8).audit
    # pygfx itself sends 300 bytes in 3 writes, and a block of 8,192 bytes for the texel.
    assert summary(audit)[:2] == (5, 300 + 8192 + 12_000)
    assert (audit["findings"][0]["wasted_bytes"], audit["steady"]["texture_bytes"]) == (12_000, 8192)
    assert "pygfx_scene.py" in audit["findings"][0]["site"]


def test_an_endless_moderngl_script_is_stopped_and_judged_by_its_budget(command, summary, tmp_path):
    result = command(EXAMPLES / "moderngl_scene.py", "--frames", 8, "--budget", EXAMPLES / "budget.toml")
    assert summary(result.audit) == (2, 16_408, 24, "CACHE-5 oversized", "FRAME-2 resent")
    assert (result.returncode, len(result.audit["frames"])) == (1, 8)
    assert "Over budget: redundant_bytes is 24" in result.stdout
    assert "heat map" in (tmp_path / "gpuconform-out/index.html").read_text()


SCRIPTS = {
    "a marker inside an inner loop": GL
    + """
from conformance.audit import mark_frame
for _ in range(2):
    for _ in range(20):
        buffer.write(bytes(64))
        mark_frame()
""",
    "several submits in a turn, between loading and reading back": WGPU
    + """
for _ in range(30):
    queue.write_buffer(device.create_buffer(size=8, usage="COPY_DST"), 0, bytes(8))
    queue.submit([])
while True:
    for _ in range(3):
        queue.submit([])
    queue.write_buffer(buffer, 0, bytes(64))
""",
    "a loop that catches everything": GL
    + """
while True:
    try:
        buffer.write(bytes(64))
    except BaseException:
        pass
""",
    "a loop in a module beside it": "import beside\nif __name__ == '__main__':\n    beside.main()",
    "a canvas drawn in nested loops": CANVAS
    + """
canvas.request_draw(lambda: queue.write_buffer(buffer, 0, bytes(64)))
for _ in range(3):
    for _ in range(4):
        canvas.draw()
""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_frames_of_a_script_are_found(command, summary, name):
    beside = GL + "def main():\n    while True:\n        buffer.write(bytes(64))\n"
    result = command("app.py", "--frames", 10, files={"app.py": SCRIPTS[name], "beside.py": beside})
    assert (result.returncode, summary(result.audit), len(result.audit["frames"])) == (0, RESENT, 10)


def test_a_short_script_gets_its_arguments_and_a_note(command):
    script = (
        GL
        + """
import sys
for _ in range(int(sys.argv[2])):
    buffer.write(bytes(64))
    context.finish()
for _ in range(9):
    buffer.read()
"""
    )
    audit = command("app.py", "--frames", 60, "--", "--count", 4, files={"app.py": script}).audit
    assert (audit["steady"]["redundant_bytes"], audit["notes"]) == (
        64,
        ["The script ended after 4 of 60 frames."],
    )


REFUSALS = {
    "no GPU context": ("app.py", "print('hello')"),
    "script error: SyntaxError": ("app.py", "for"),
    "exited with 3": ("app.py", "raise SystemExit(3)"),
    "crashed": ("app.py", "import os\nos.kill(os.getpid(), 9)"),
    "is not a .html page": ("app.txt", ""),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_script_that_cannot_be_judged_says_why(command, message):
    name, text = REFUSALS[message]
    result = command(name, files={name: text})
    assert (result.returncode, result.audit) == (2, None)
    assert message in result.stderr


UNFINISHED = {
    "No frames were seen": GL,
    "script error: ZeroDivisionError": CANVAS + "canvas.request_draw(lambda: 1 / 0)\nloop.run()",
    "drew nothing for 10 s": GL + "import time\ntime.sleep(99)",
}


@pytest.mark.parametrize("message", UNFINISHED)
def test_a_script_with_a_context_has_a_report_even_if_it_cannot_be_judged(command, message):
    result = command(
        "app.py", "--timeout", 10 if "10 s" in message else 30, files={"app.py": UNFINISHED[message]}
    )
    assert (result.returncode, any(message in gap["text"] for gap in result.audit["gaps"])) == (2, True)
    assert message in result.stderr


PAGES = {
    "no GPU context": "<script>(function step() { requestAnimationFrame(step); })()</script>",
    "No frames were drawn": "<script>document.createElement('canvas').getContext('webgl')</script>",
    "drive it with --script": PAGE % "upload()",
    "Only one frame": PAGE % "run(1)",
    r"script error: ReferenceError: missing is not defined at page:\d+": PAGE % "run(99); missing()",
    "(?s)could not load /absent.js .404.*--root": "<script type='module' src='absent.js'></script>",
    "did not respond for 4 s": PAGE % "run(99); setTimeout(() => { for (;;); }, 50)",
}


@pytest.mark.parametrize("message", PAGES)
def test_a_page_that_cannot_be_judged_says_why(audit_html, message):
    with pytest.raises(CannotJudge, match=message):
        is_exceeded(Audit.model_validate(audit_html(PAGES[message], timeout=4, frames=60)))


def test_a_page_that_stops_early_is_judged_on_the_frames_it_drew(audit_html):
    audit = audit_html(PAGE % "run(4)", timeout=6)
    assert (audit["steady"]["redundant_bytes"], audit["notes"]) == (
        64,
        ["The page stopped drawing after 4 of 8 frames."],
    )


def test_a_page_in_an_iframe_is_audited(audit_html, summary):
    inner = (PAGE % "run(99)").replace('"', "&quot;")
    assert summary(audit_html(f'<iframe srcdoc="{inner}"></iframe>')) == RESENT


def test_a_url_within_budget_exits_with_0(command, summary):
    policy = """<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'">"""
    with serve({"/": policy + PAGE % "run(99)"}) as origin:
        result = command(origin, "--frames", 6, "--budget", "b.toml", files={"b.toml": "bytes = 64"})
    assert (result.returncode, summary(result.audit)) == (0, RESENT)


def test_an_error_leaves_a_report_and_can_be_tolerated(command):
    files = {"app.html": PAGE % "run(99); Promise.reject(new Error('no ads'))", "b.toml": "findings = 0"}
    result = command("app.html", "--frames=8", "--budget=b.toml", files=files)
    assert (result.returncode, len(result.audit["findings"]), "--tolerate" in result.stderr) == (2, 1, True)
    assert command("app.html", "--frames=8", "--budget=b.toml", "--tolerate=no ads").returncode == 1
    assert "needs a part of the text" in command("app.html", "--tolerate= ").stderr


def test_a_local_page_is_served_with_its_folder_only_unless_the_root_is_wider(command, tmp_path):
    (tmp_path / "my site").mkdir()
    files = {"my site/a#.html": PAGE % "" + "<script src='../start.js'></script>", "start.js": "run(99)"}
    refused = command("my site/a#.html", "--timeout", 6, files=files)
    assert (refused.returncode, "start.js (404)" in refused.stdout, "--root" in refused.stdout) == (
        2,
        True,
        True,
    )
    assert command("my site/a#.html", "--frames", 6, "--root", ".").audit["steady"]["bytes"] == 64


@pytest.mark.parametrize(("name", "victim"), [("app.py", "all"), ("app.html", "all"), ("app.html", "child")])
def test_an_interrupt_leaves_no_process_behind(tmp_path, name, victim):
    script = GL + "import subprocess\nsubprocess.run(['sleep', '99'])"
    (tmp_path / name).write_text(script if name == "app.py" else PAGE % "run(1e6)")
    line = [Path(sys.executable).with_name("gpuconform"), "audit", name, "--frames", "99999"]
    with psutil.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as process:
        deadline = time.monotonic() + 30
        while len(process.children(recursive=True)) < (2 if name == "app.py" else 7):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        time.sleep(1.5)
        started = process.children(recursive=True)
        if victim == "all":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.children()[0].send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
        assert process.returncode == 2
    alive = psutil.wait_procs(started, timeout=3)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
