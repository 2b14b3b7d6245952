"""A cause's page or script fails with a faulty engine and passes with a mended one, without gpuconform."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

from conformance.browser.choice import BrowserChoice
from conformance.browser.launching import open_browser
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
def pages_in(name="chromium"):
    """Each is opened from disk."""
    flags = ["--js-flags=--expose-gc"] * (name == "chromium")
    with open_browser(*flags, choice=BrowserChoice(name)) as browser:

        def run(file):
            with browser.new_page() as page:
                page.goto(file.as_uri())
                result = page.wait_for_selector("body[data-result]", timeout=120_000)
                assert page.title() != "1"
                return result.get_attribute("data-result"), page.inner_text("#output")

        yield run


def sent_alone(file, tmp_path_factory):
    return Path(shutil.copy(file, tmp_path_factory.mktemp("elsewhere")))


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
def test_a_page(tmp_path, tmp_path_factory, starter):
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
    assert any(each.startswith("adapter.texture.update(WebGLTexture#1, {level: 0") for each in calls)
    assert "gl.texSubImage2D(TEXTURE_2D" in printed
    assert "gl.texSubImage2D(TEXTURE_2D" in (tmp_path / "out/index.html").read_text()
    assert gpuconform("report", "out", "--out=merged/deeper", cwd=tmp_path).returncode == 1
    pages = [sent_alone(tmp_path / "merged/deeper" / each["standalone"], tmp_path_factory) for each in causes]
    (tmp_path / starter).unlink()
    text = pages[0].read_text()
    assert (len(text.splitlines()) < 200, str(tmp_path) in text) == (True, False)
    assert f"{line:>4}" in text.partition("<script>")[0]
    for browser in ("chromium", "firefox"):
        with pages_in(browser) as run:
            for cause, page in list(zip(causes, pages, strict=True))[: None if browser == "chromium" else 1]:
                assert_shows(cause, run(page), page.read_text())


def with_adapter(page, source):
    """As its comment says to try other code."""
    address = json.dumps(f"data:text/javascript,{quote(source)}")
    page.write_text(re.sub(r"(?<=const ADAPTER = ).*", lambda _: f"{address};", page.read_text()))
    return page


def test_a_page_passes_with_a_mended_adapter(tmp_path):
    (tmp_path / "mine.mjs").write_text(planted("draw.mjs", JAVASCRIPT_FAULTS))
    [cause], _ = causes_of(tmp_path, "mine.mjs", "--clause=CONT-3")
    with pages_in() as run:
        assert (
            run(with_adapter(tmp_path / "out" / cause["standalone"], planted("draw.mjs", {})))[0] == "passes"
        )


@pytest.mark.parametrize("starter", ["draw.py", "gpuconform_adapter.py"])
def test_a_script(tmp_path, tmp_path_factory, starter):
    (tmp_path / starter).write_text(planted(starter, PYTHON_FAULTS))
    causes, printed = causes_of(tmp_path, f"{starter}:Target")
    assert len(causes) >= 2
    assert re.search(rf"Texture#1.write\(.*\)  # {starter}:\d+", printed), printed
    scripts = [tmp_path / "out" / cause["standalone"] for cause in causes]
    for cause, script in zip(causes, scripts, strict=True):
        assert_shows(cause, run_script(sent_alone(script, tmp_path_factory)), script.read_text())
        assert re.search(r"pip install PyOpenGL==\S+ moderngl==\S+ numpy==\S+\n", script.read_text())
    (tmp_path / starter).write_text(planted(starter, {}))
    assert {run_script(script)[0] for script in scripts} == {"passes"}


@pytest.mark.parametrize("target", ["webgl-memory", "wgpu-diagnostics"])
def test_a_built_in_adapter_travels_inside_its_reproducer(tmp_path, tmp_path_factory, target):
    shutil.copytree(ROOT / "node_modules/webgl-memory", tmp_path / "node_modules/webgl-memory")
    [cause, *_], _ = causes_of(tmp_path, target, "--clause=TEX-6")
    file = sent_alone(tmp_path / "out" / cause["standalone"], tmp_path_factory)
    if file.suffix == ".py":
        return assert_shows(cause, run_script(file), file.read_text())
    with pages_in() as run:
        return assert_shows(cause, run(file), file.read_text())


def test_a_report_cannot_have_another_file_copied_into_a_page(tmp_path):
    (tmp_path / "mine.mjs").write_text(planted("draw.mjs", JAVASCRIPT_FAULTS))
    causes_of(tmp_path, "mine.mjs", "--clause=CONT-3")
    report = json.loads((tmp_path / "out/report.json").read_bytes())
    report["targets"][0]["loading"] |= {"isBuiltIn": True, "module": "backends/../pyproject.toml"}
    (tmp_path / "out/report.json").write_text(json.dumps(report))
    assert gpuconform("report", "out", "--out=merged", cwd=tmp_path).returncode == 1
    [page], [copy] = (tmp_path.glob(f"{each}/reproducers/*.html") for each in ("out", "merged"))
    assert copy.read_bytes() == page.read_bytes()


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
        with pages_in() as run:
            _, output = run(with_adapter(tmp_path / "out" / cause["standalone"], adapter.read_text()))
    else:
        script = [sys.executable, f"out/{cause['standalone']}"]
        output = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True).stdout
    assert ("step 1 raised" in output, "It fails." in output) == (True, True), output
