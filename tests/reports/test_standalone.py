"""A cause's page or script fails with a faulty engine and passes with a mended one, without gpuconform."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from tests.support import ROOT, gpuconform

STARTERS = ROOT / "conformance/kit/starters"
DRAWING = {"draw.mjs", "draw.py"}
QUICK = ("--rounds=0", "--timeout=120", "--out=out")
HOSTILE_NAME = "</script><script>document.title = 1</script>\n'''\"\"\" <!-- \u2028"
WITHOUT_GPUCONFORM = """
import runpy, sys
sys.modules.update(dict.fromkeys(["conformance", "refmodel", "backends", "pydantic", "hypothesis", "orjson"]))
runpy.run_path(sys.argv[1], run_name="__main__")
"""
JAVASCRIPT_FAULTS = {"2D, 0, x, y,": "2D, 0, 0, y,", "gl.deleteTexture(texture);\n      },": "},"}
PYTHON_FAULTS = {"(change.x, change.y,": "(0, change.y,", "native.release()": "pass"}


def planted(starter, faults):
    path = (ROOT / "examples" if starter in DRAWING else STARTERS) / starter
    text = path.read_text().replace('"my-engine"', json.dumps(HOSTILE_NAME))
    for old, new in faults.items():
        assert old in text
        text = text.replace(old, new)
    return text


def causes_of(directory, *arguments):
    result = gpuconform("certify", *arguments, *QUICK, cwd=directory)
    assert result.returncode == 1, result.stdout + result.stderr
    [target] = json.loads((directory / "out/report.json").read_bytes())["targets"]
    return target["causes"], result.stdout


@contextmanager
def pages_of(root):
    with serve({"/": root}) as origin, open_browser("--js-flags=--expose-gc") as browser:

        def run(path):
            with browser.new_page() as page:
                page.goto(f"{origin}/{path}")
                result = page.wait_for_selector("body[data-result]", timeout=120_000).get_attribute(
                    "data-result"
                )
                assert page.title() != "1"
                return result, page.inner_text("#output")

        yield run


def run_script(path):
    # Mesa's Vulkan driver complains if it has no such directory.
    environment = os.environ | {"XDG_RUNTIME_DIR": str(path.parent)}
    command = sys.executable, "-c", WITHOUT_GPUCONFORM, path
    done = subprocess.run(command, capture_output=True, text=True, cwd="/", env=environment)
    assert done.stderr == ""
    return {0: "passes", 1: "fails"}[done.returncode], done.stdout


def assert_shows(cause, outcome, text):
    failure, (result, output) = cause["failure"], outcome
    assert (result, f"expected: {failure['expected']}\n" in output) == ("fails", True), output
    if failure["field"] in ("values", "texels", "leftBytes", "byteLength"):
        assert f"actual:   {failure['actual']}\n" in output
    steps = re.search(r"STEPS = \[\n(.*?)\n\]", text, re.S)[1]
    assert len(steps.splitlines()) == len(failure["program"]["steps"])


@pytest.mark.parametrize("starter", ["draw.mjs", "gpuconform.adapter.ts"])
def test_a_page(tmp_path, starter):
    (tmp_path / starter).write_text(planted(starter, JAVASCRIPT_FAULTS))
    causes, printed = causes_of(tmp_path, starter)
    assert len(causes) >= 2
    line = planted(starter, {}).partition("gl.texSubImage2D")[0].count("\n") + 1
    calls = [call for step in causes[0]["trace"]["calls"] for call in step]
    assert any(
        re.fullmatch(
            rf"gl.texSubImage2D\(TEXTURE_2D, 0, 0, .*Uint8Array.* // Object.update \({starter}:{line}:\d+\)",
            each,
        )
        for each in calls
    )
    assert "adapter.texture.update:" in calls
    assert "gl.drawArrays(TRIANGLES, 0, 3)" in printed
    assert "gl.texSubImage2D(TEXTURE_2D" in (tmp_path / "out/index.html").read_text()
    # Another folder, at another depth.
    assert gpuconform("report", "out", "--out=merged/deeper", cwd=tmp_path).returncode == 1
    with pages_of(tmp_path) as run:
        for cause in causes:
            text = (tmp_path / "out" / cause["standalone"]).read_text()
            assert_shows(cause, run(f"out/{cause['standalone']}"), text)
        assert run(f"merged/deeper/{causes[0]['standalone']}")[0] == "fails"
        (tmp_path / starter).write_text(planted(starter, {}))
        if rebuild := re.search(r"<code>npx (esbuild .*)</code>", text):
            subprocess.run(shlex.split(f"{ROOT}/node_modules/.bin/{rebuild[1]}"), cwd=tmp_path, check=True)
        assert {run(f"out/{cause['standalone']}")[0] for cause in causes} == {"passes"}


@pytest.mark.parametrize("starter", ["draw.py", "gpuconform_adapter.py"])
def test_a_script(tmp_path, starter):
    (tmp_path / starter).write_text(planted(starter, PYTHON_FAULTS))
    causes, printed = causes_of(tmp_path, f"{starter}:Target")
    assert len(causes) >= 2
    assert re.search(rf"VertexArray#1.render\(vertices=3.*\)  # {starter}:\d+", printed), printed
    scripts = [tmp_path / "out" / cause["standalone"] for cause in causes]
    for cause, script in zip(causes, scripts, strict=True):
        assert_shows(cause, run_script(script), script.read_text())
    (tmp_path / starter).write_text(planted(starter, {}))
    assert {run_script(script)[0] for script in scripts} == {"passes"}


@pytest.mark.parametrize("target", ["webgl-memory", "wgpu-diagnostics"])
def test_a_built_in_adapter_travels_inside_its_reproducer(tmp_path, target):
    shutil.copytree(ROOT / "node_modules/webgl-memory", tmp_path / "node_modules/webgl-memory")
    [cause, *_], _ = causes_of(tmp_path, target, "--clause=TEX-6")
    file = tmp_path / "out" / cause["standalone"]
    if file.suffix == ".py":
        return assert_shows(cause, run_script(file), file.read_text())
    with pages_of(tmp_path) as run:
        return assert_shows(cause, run(f"out/{cause['standalone']}"), file.read_text())


def test_a_report_cannot_have_another_file_copied_into_a_page(tmp_path):
    (tmp_path / "mine.mjs").write_text(planted("draw.mjs", JAVASCRIPT_FAULTS))
    causes_of(tmp_path, "mine.mjs", "--clause=CONT-3")
    report = json.loads((tmp_path / "out/report.json").read_bytes())
    report["targets"][0]["loading"] |= {"isBuiltIn": True, "module": "backends/../pyproject.toml"}
    (tmp_path / "out/report.json").write_text(json.dumps(report))
    result = gpuconform("report", "out", "--out=merged", cwd=tmp_path)
    assert (result.returncode, "is no file of this gpuconform" in result.stderr) == (2, True)


@pytest.mark.parametrize("target", ["mine.mjs", "mine.py:Target"])
def test_a_reproducer_whose_earlier_step_throws_does_not_pass(tmp_path, target):
    is_page = target.endswith("mjs")
    starter = "draw.mjs" if is_page else "draw.py"
    adapter = tmp_path / target.partition(":")[0]
    leak = (
        {"for (const texture of textures)": "for (const texture of [])"} if is_page else {"*own.live, ": ""}
    )
    adapter.write_text(planted(starter, leak))
    [cause], _ = causes_of(tmp_path, target, "--clause=LIFE-2")
    throws = (
        {"textures.add(texture);": "textures.add(texture); null.x;"}
        if is_page
        else {"return native": "1 / 0"}
    )
    adapter.write_text(planted(starter, throws))
    if is_page:
        with pages_of(tmp_path) as run:
            _, output = run(f"out/{cause['standalone']}")
    else:
        script = [sys.executable, f"out/{cause['standalone']}"]
        output = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True).stdout
    assert ("step 1 raised" in output, "It fails." in output) == (True, True), output
