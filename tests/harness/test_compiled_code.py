"""Engines in C: raylib behind a Python adapter, and SDL2 as a command."""

import subprocess
from pathlib import Path

import pytest

from conformance.browser.display import virtual_display
from conformance.harness.python.gpu.gl_context import GlContext
from conformance.observe.python.gl.destruction import destruction_test
from tests.support import ROOT, gpuconform
from tests.verdicts.starters import CYCLED, DRAWN, TEXTURE, UPDATE, replay

ENGINES = Path(__file__).with_name("raylib_engines.py")
SHOW = {"op": "show", "width": 4, "height": 4, "sprites": [{"name": "a"}]}
SHOWN = {"profile": "picture", "steps": [TEXTURE, SHOW, UPDATE, SHOW]}
SDL2 = (ROOT / "examples/sdl2.c").read_text()


@pytest.fixture(scope="module")
def display():
    with virtual_display("raylib") as name:
        yield {"DISPLAY": name}


@pytest.mark.parametrize(
    ("target", "program", "status", "words"),
    [
        ("Right", DRAWN, 0, ""),
        ("Right", SHOWN, 0, ""),
        ("Right", CYCLED, 0, ""),
        ("NeverUpdates", DRAWN, 1, "FAILED CONT-3"),
        ("NeverUpdates", SHOWN, 1, "FAILED PICT-2"),
        ("NeverUnloads", CYCLED, 1, "FAILED LIFE-1"),
        ("KeepsItsWindow", CYCLED, 1, "FAILED LIFE-2"),
        ("HidesItsContext", CYCLED, 2, "is not known to be destroyed"),
    ],
)
def test_a_verdict_on_raylib(tmp_path, display, target, program, status, words):
    found, output = replay(tmp_path, f"{ENGINES}:{target}", program, env=display)
    assert (found, words in output) == (status, True), output


def test_raylib_without_a_display_says_how_to_get_one(tmp_path):
    nowhere = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_RUNTIME_DIR": str(tmp_path)}
    result = gpuconform("certify", "raylib", cwd=tmp_path, env=nowhere)
    assert (result.returncode, "xvfb-run" in result.stderr) == (2, True), result.stderr


def test_egl_says_whether_a_context_is_destroyed():
    context = GlContext()
    is_destroyed = destruction_test()
    assert not is_destroyed()
    context.close()
    assert is_destroyed()


def certify_sdl2(directory, source, *options):
    (directory / "sdl2.c").write_text(source)
    flags = subprocess.check_output(
        ["pkg-config", "--cflags", "--libs", "sdl2", "libcjson"], text=True
    ).split()
    subprocess.run(
        ["cc", "-Wall", "-Wextra", "-Werror", "sdl2.c", "-o", "sdl2", *flags], cwd=directory, check=True
    )
    arguments = "certify", "--command=./sdl2", "--timeout=120", *options
    result = gpuconform(*arguments, cwd=directory, env={"SDL_VIDEODRIVER": "offscreen"})
    return result.returncode, " ".join((result.stdout + result.stderr).split())


def test_sdl2_earns_picture(tmp_path):
    status, output = certify_sdl2(tmp_path, SDL2)
    assert (status, "certified for picture" in output) == (0, True), output


def test_sdl2_fails_if_it_puts_every_update_in_the_corner(tmp_path):
    right = "SDL_Rect region = rect_of(step);"
    assert SDL2.count(right) == 1
    faulty = SDL2.replace(right, f"{right} region.x = region.y = 0;")
    status, output = certify_sdl2(tmp_path, faulty, "--rounds=0")
    assert (status, "FAILED PICT-2" in output) == (1, True), output
