"""The real command against tiny targets that crash, hang, lie and write garbage."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import COMMAND, ROOT, gpuconform

QUICK = ("--profile", "texture", "--rounds", "0", "--out", "out")

# Only the example of TEX-5, and few other programs, make a texture this large.
PYTHON_TARGET = """
import ctypes, os, sys, time
from backends.texture import *

class Mine(Texture):
    def __init__(self, source):
        if (source.width, source.height) == (32768, 32768):
            print("about to misbehave", file=sys.stderr, flush=True)
            {misbehaviour}
        super().__init__(source)
"""

JAVASCRIPT_TARGET = """
import * as right from "./web/texture.js";
export const {{ textureMemoryBytes, liveTextureCount }} = right;
export class Texture extends right.Texture {{
  constructor(source) {{
    console.log("harmless");
    if (source.width === 32768 && source.height === 32768) {{ {misbehaviour} }}
    super(source);
  }}
}}
"""

COMMAND_TARGET = """
import json, sys
sys.stdin.readline()
print("a stray line")
print({handshake!r}, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    result = {{"type": "result", "id": request["id"], "observations": [{{}} for _ in request["steps"]]}}
    print({reply}, flush=True)
"""
HANDSHAKE = '{"type": "hello", "protocol": 1, "bindings": [{"profile": "texture", "api": "test"}]}'


def certify(directory, *arguments):
    result = gpuconform("certify", *QUICK, *arguments, cwd=directory)
    [target] = json.loads((directory / "out/report.json").read_text())["targets"]
    failures = {id: each["failure"] for id, each in target["clauses"].items() if "failure" in each}
    assert processes_in(directory) == []
    return result, target, failures


def processes_in(directory):
    return [
        each
        for each in psutil.process_iter(["cwd", "status"])
        if each.info["cwd"] == str(directory) and each.info["status"] != "zombie"
    ]


def command(directory, reply="json.dumps(result)", handshake=HANDSHAKE):
    (directory / "mine.py").write_text(COMMAND_TARGET.format(reply=reply, handshake=handshake))
    return "--command", shlex.join([sys.executable, "mine.py"])


@pytest.mark.parametrize(
    ("misbehaviour", "cause"),
    [
        ("ctypes.string_at(0)", "crashed with Segmentation fault"),
        ("os._exit(3)", "exited with status 3"),
        ("time.sleep(1000)", "did not reply within 3 s"),
        ("while True: print('x' * 9999)", "flooded its output"),
    ],
)
def test_a_crash_or_hang_fails_its_program_and_the_run_goes_on(tmp_path, misbehaviour, cause):
    (tmp_path / "mine.py").write_text(PYTHON_TARGET.format(misbehaviour=misbehaviour))
    result, target, failures = certify(tmp_path, "mine.py:Mine", "--timeout", "3")
    assert result.returncode == 1
    [failure] = [failure for failure in failures.values() if failure["confirmed"]][:1]
    assert (cause in failure["actual"], len(failure["program"]["steps"])) == (True, 1)
    assert "x" * 99 in failure["stderr"] or "about to misbehave" in failure["stderr"]
    assert target["clauses"]["TEX-10"]["status"] == target["clauses"]["TEX-17"]["status"] == "passed"


@pytest.mark.parametrize(
    ("misbehaviour", "cause"), [("time.sleep(1000)", "did not reply within 3 s"), ("os._exit(3)", "status 3")]
)
def test_a_hang_or_crash_that_does_not_recur_fails_no_clause_and_earns_nothing(tmp_path, misbehaviour, cause):
    once = f"os.path.exists('done') or (open('done', 'w'), {misbehaviour})"
    (tmp_path / "mine.py").write_text(PYTHON_TARGET.format(misbehaviour=once))
    result, target, failures = certify(tmp_path, "mine.py:Mine", "--timeout", "3", "--rounds=10")
    assert (result.returncode, target["certified"], failures) == (2, [], {})
    [problem] = target["problems"]
    assert (cause in problem, "a new process" in problem, problem in " ".join(result.stdout.split())) == (
        True,
    ) * 3


def test_prints_and_reads_of_stdin_fail_nothing(tmp_path):
    noise = """print('{"type": "result"}'); os.write(1, b"\\xff"); sys.stdin.read()"""
    (tmp_path / "mine.py").write_text(PYTHON_TARGET.format(misbehaviour=noise))
    result, target, _ = certify(tmp_path, "mine.py:Mine", "--rounds=10")
    assert (result.returncode, target["certified"]) == (0, ["texture"])


def test_an_endless_loop_in_the_page_fails_its_program(tmp_path):
    shutil.copytree(ROOT / "backends/web", tmp_path / "web")
    (tmp_path / "mine.mjs").write_text(JAVASCRIPT_TARGET.format(misbehaviour="for (;;);"))
    result, target, failures = certify(tmp_path, "mine.mjs", "--timeout", "5")
    assert result.returncode == 1
    assert all("did not reply" in failure["actual"] for failure in failures.values())
    assert target["clauses"]["TEX-10"]["status"] == "passed"


def test_a_device_that_the_target_destroys_fails_the_program(tmp_path):
    shutil.copytree(ROOT / "backends/web", tmp_path / "web")
    source = """
    import * as right from "./web/index.js";
    export const { Texture } = right;
    export function createWebGPURenderer(device) {
      const renderer = right.createWebGPURenderer(device);
      return Object.assign(renderer, { prepareTexture: () => (device.destroy(), {}) });
    }"""
    (tmp_path / "mine.mjs").write_text(source)
    result = gpuconform("certify", "mine.mjs", "--clause", "CACHE-14", "--rounds", "0", cwd=tmp_path)
    assert (result.returncode, "FAILED CACHE-14" in result.stdout) == (1, True), result.stdout


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("json.dumps(result)[:-3]", "is not JSON"),
        ("json.dumps(result | {'id': -1})", "expected the result with id"),
        ("json.dumps(result | {'observations': [7] * len(request['steps'])})", "each an object"),
        ("'{\"type\": ' + '[' * 100000", "is not JSON"),
        ("json.dumps({'type': 'error', 'message': 'out of cheese'})", "out of cheese"),
    ],
)
def test_a_target_that_always_garbles_is_given_up(tmp_path, reply, cause):
    result, target, failures = certify(tmp_path, *command(tmp_path, reply))
    assert (result.returncode, target["certified"], len(target["problems"])) == (1, [], 1)
    assert failures
    assert all(cause in failure["actual"] for failure in failures.values())


@pytest.mark.parametrize("lie", ["True", "'84'", "[]", "{'x': None}", "1e308", "None"])
def test_observations_of_any_type_are_judged_and_not_trusted(tmp_path, lie):
    fields = ["id", "versionAdded", "memory", "live", "byteLength", "region", "data", "disposed"]
    reply = (
        f"json.dumps(result | {{'observations': [dict.fromkeys({fields}, {lie})] * len(request['steps'])}})"
    )
    result, target, failures = certify(
        tmp_path, *command(tmp_path, reply), "--clause", "TEX-1", "--clause", "TEX-6"
    )
    assert (result.returncode, target["observedBy"], list(failures)) == (1, "target", ["TEX-1", "TEX-6"])


@pytest.mark.parametrize(
    ("handshake", "cause"),
    [
        (HANDSHAKE.replace('"protocol": 1', '"protocol": 2'), "speaks protocol 2, not 1"),
        (HANDSHAKE.replace("texture", "textures"), "$.bindings[0].profile"),
        (HANDSHAKE.replace('"api"', '"lacks": {"validaton": "why"}, "api"'), "did you mean validation?"),
        ('{"type": "error", "message": "no GPU", "hint": "buy one"}', "no GPU buy one"),
    ],
)
def test_a_bad_handshake_exits_2_with_the_cause(tmp_path, handshake, cause):
    result = gpuconform("certify", *command(tmp_path, handshake=handshake), cwd=tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_ctrl_c_leaves_no_process_behind(tmp_path):
    arguments = ["certify", "chromium", "moderngl", "--time-budget", "120", "--out", "out"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    ) as judge:
        assert any(b"running batches" in line for line in judge.stderr)
        family = psutil.Process(judge.pid).children(recursive=True)
        assert any("chrom" in member.name() for member in family)
        os.killpg(judge.pid, signal.SIGINT)
        assert judge.wait(60) == 2
    deadline = time.monotonic() + 20
    while processes_in(tmp_path) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert processes_in(tmp_path) == []
    assert json.loads((tmp_path / "out/report.json").read_text())["complete"] is False


HANGS = {
    "mine.py:Texture": "from backends.texture import *\nimport subprocess\n"
    "subprocess.Popen(['sleep', '1000'], start_new_session=True)\n"
    "def hang(self, source):\n    open('hanging', 'w').close()\n    while True: pass\n"
    "Texture.__init__ = hang\n",
    "mine.mjs": "export class Texture { constructor() { for (;;); } }\n"
    "export const textureMemoryBytes = () => 0, liveTextureCount = () => 0;\n",
}


def test_no_worker_or_browser_outlives_a_judge_that_is_killed(tmp_path):
    for label, source in HANGS.items():
        (tmp_path / label.partition(":")[0]).write_text(source)
    arguments = ["certify", *HANGS, "--profile=texture", "--timeout=600"]
    with subprocess.Popen([*COMMAND, *arguments], cwd=tmp_path, stdout=subprocess.DEVNULL) as judge:
        # Both have started by the time that either gets a program.
        while not (tmp_path / "hanging").exists() and judge.poll() is None:
            time.sleep(0.1)
        time.sleep(3)
        family = psutil.Process(judge.pid).children(recursive=True)
        names = " ".join(member.name() for member in family)
        assert ("chrom" in names, "sleep" in names) == (True, True)
        judge.kill()

    def alive():
        return [each for each in family if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 20
    # Chromium's crash handlers are no children of it, and leave a moment after it.
    while (alive() or processes_in(tmp_path)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (alive(), processes_in(tmp_path)) == ([], [])
