"""An adapter's own mistake on an older release would be blamed on the engine."""

import json

import pytest

from conformance.reports.cause_changes import Fate, cause_changes
from conformance.reports.store import read_report
from tests.support import ROOT, gpuconform

VARIABLES = {"three": "THREE", "pixi": "PIXI", "babylon": "BABYLON", "playcanvas": "PLAYCANVAS"}


def texture(**more):
    return {"op": "texture", "name": "a", "width": 2, "height": 2, **more}


def draw(name, **more):
    return {"op": "draw", "name": name, **more}


SHOW = {"op": "show", "width": 4, "height": 4, "sprites": [{"name": "a", "x": 1, "y": 0}]}
TEXTURES = [
    texture(),
    draw("a"),
    {"op": "update", "name": "a", "data": 2},
    draw("a"),
    {"op": "target", "name": "t", "width": 2, "height": 2},
    draw("a", through="t"),
]
BUFFERS = [
    {"op": "buffer", "name": "b", "role": "vertex", "element": "float32", "length": 8},
    draw("b"),
    {"op": "write", "name": "b", "offset": 4, "length": 2, "data": 3},
    draw("b"),
]


@pytest.fixture
def replay(tmp_path):
    def run(target, package, profile, steps):
        file = tmp_path / "program.json"
        file.write_text(json.dumps({"format": 1, "program": {"profile": profile, "steps": steps}}))
        variable = f"GPUCONFORM_{VARIABLES[target.partition('-')[0]]}"
        environment = {variable: str(ROOT / "node_modules" / package)}
        done = gpuconform("replay", file, target, "--timeout=120", env=environment)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("target", "package"),
    [
        ("three-webgl", "three-169"),
        ("pixi-webgl", "pixi-8.7.2"),
        ("pixi-webgpu", "pixi-8.7.2"),
        ("babylon-webgl", "babylon-7.10"),
        ("playcanvas-webgl", "playcanvas-2.12"),
        ("playcanvas-webgpu", "playcanvas-2.12"),
    ],
)
def test_an_old_release_passes_plain_use(replay, target, package):
    status, output = replay(target, package, "content", TEXTURES + BUFFERS)
    assert status == 0, output


def test_the_oldest_three_draws_textures_on_webgpu(replay):
    """Its ranges of a buffer are faulty."""
    status, output = replay("three-webgpu", "three-169", "content", TEXTURES)
    assert status == 0, output


def test_a_kind_that_came_later_is_not_blamed_on_the_release(replay):
    status, output = replay("pixi-webgl", "pixi-8.7.2", "content", [texture(dimension="cube"), draw("a")])
    assert status == 2, output
    assert "cube" in output


def test_one_error_that_two_lines_raise_is_two_causes(tmp_path):
    """Resizing one side failed for arrays and for canvases, and pixijs/pixijs#10866 fixed only the second."""
    part = "--clause=CONT-13", "--kind=canvas", "--kind=redefinition", "--rounds=0", "--timeout=120"
    targets = []
    for release in ("8.7.2", "8.7.3"):
        environment, out = {"GPUCONFORM_PIXI": str(ROOT / f"node_modules/pixi-{release}")}, tmp_path / release
        gpuconform("certify", "pixi-webgl", *part, f"--out={out}", env=environment, timeout=900)
        targets += read_report(out).targets
    fates = [
        (each.cause.failure.program["steps"][-1].get("source", "array"), each.fate)
        for each in cause_changes(*targets)
    ]
    assert fates == [("array", Fate.UNCHANGED), ("canvas", Fate.FIXED)]


def test_a_frame_that_is_black_after_an_error_fails_with_that_error(replay):
    """This release makes invalid WebGPU calls for an oblong sprite."""
    status, output = replay("pixi-webgpu", "pixi-8.7.2", "picture", [texture(width=3), SHOW])
    assert status == 1, output
    assert "FAILED PICT-11" in output
    assert "TypeError" not in output, "that is the adapter's error, and not the driver's"
