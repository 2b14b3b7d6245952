"""Each reproducer in defects/ uses only its engine, and prints what it expected and what it got."""

import json
import subprocess
import sys

import pytest

from conformance.browser.chromium import chromium
from conformance.browser.server import serve
from tests.support import ROOT

DEFECTS = ROOT / "evidence/engines/defects"
LAST_LINE_LOGGED = """async (url) => {
    let last;
    console.log = (line) => (last = line);
    await import(url);
    return last;
}"""
PRINTED = {
    "three-range-on-first-upload.js": "expected 255, got 0",
    "three-dispose-after-restore.js": "expected 0, got 1282",
    "three-min-filter-reaches-mips.js": "expected white, got grey",
    "three-new-renderer-misses-update.js": "expected 0, got 255",
    "pixi-second-renderer-misses-update.js": "expected 2, got 1",
    "pixi-resize-keeps-mip-count.js": "expected 4, got 1",
    "pixi-anisotropy-stays.js": "expected 1, got 4",
    "pixi-lod-clamp-ignored.js": "expected 0, got 1000",
    "pixi-unaligned-offset.js": "expected no error, got a validation error",
    "webgl-memory-mip-sum.js": "expected 72, got 92",
    "pygfx_alpha_squared.py": "expected 102, got 41",
    "wgpu_mip_sum.py": "expected 84, got 112",
}
PRINTED_BY_OLD_AND_NEW_THREE = {
    "three-mip-sum.js": ("expected 72, got 80", "expected 72, got 72"),
    "three-instance-upload.js": ("expected 0, got 64000", "expected 0, got 0"),
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def printed_in(browser, name, three="three"):
    imports = {
        "three": f"/packages/{three}/build/three.module.js",
        "three/webgpu": f"/packages/{three}/build/three.webgpu.js",
        "pixi.js": "/packages/pixi.js/dist/pixi.mjs",
        "webgl-memory": "/packages/webgl-memory/webgl-memory.js",
    }
    html = f'<!doctype html><script type="importmap">{json.dumps({"imports": imports})}</script>'
    mounts = {"/": html, "/defects/": DEFECTS, "/packages/": ROOT / "node_modules"}
    with serve(mounts) as origin, browser.new_page() as page:
        page.goto(origin)
        return page.evaluate(LAST_LINE_LOGGED, f"/defects/{name}")


def test_every_reproducer_is_run_and_documented():
    names = {path.name for path in DEFECTS.iterdir() if path.is_file()}
    assert names == PRINTED.keys() | PRINTED_BY_OLD_AND_NEW_THREE.keys()
    page = (ROOT / "docs/engines.md").read_text(encoding="utf-8")
    assert [name for name in names if f"defects/{name}" not in page] == []


@pytest.mark.parametrize("name", [name for name in PRINTED if name.endswith(".js")])
def test_a_defect_shows_in_the_browser(browser, name):
    assert printed_in(browser, name) == PRINTED[name]


@pytest.mark.parametrize("name", [name for name in PRINTED if name.endswith(".py")])
def test_a_defect_shows_in_python(name):
    done = subprocess.run([sys.executable, DEFECTS / name], capture_output=True, text=True, timeout=300)
    assert done.stdout.strip() == PRINTED[name], done.stderr


@pytest.mark.parametrize(("name", "printed"), PRINTED_BY_OLD_AND_NEW_THREE.items())
def test_a_defect_of_the_old_three_is_fixed_in_the_new(browser, name, printed):
    assert (printed_in(browser, name, "three-old"), printed_in(browser, name)) == printed
