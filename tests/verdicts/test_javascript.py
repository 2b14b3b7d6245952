"""Engines in a page that pass only by being seen to be right, and fail only by being seen to be wrong."""

import shutil

import pytest

from tests.support import ROOT
from tests.verdicts.starters import DRAWN, certify, replay, write

MINE = "mine.mjs"
DRAW_CALL, BIND = "gl.drawArrays(gl.TRIANGLES, 0, 3);", "gl.useProgram(program);"
SHADER = "uniform lowp sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }"
START = "const textures = new Set();"
OTHER = """$ const other = gl.createTexture(); textures.add(other); gl.bindTexture(gl.TEXTURE_2D, other);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 5, 5);"""
OTHER_ON_UNIT_1 = """$ gl.activeTexture(gl.TEXTURE1); gl.bindTexture(gl.TEXTURE_2D, other);
    gl.activeTexture(gl.TEXTURE0); gl.uniform1iv(gl.getUniformLocation(program, "maps"), UNITS);"""
INTO_OTHER = """gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, other, 0); $
    gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.bindTexture(gl.TEXTURE_2D, other); $"""
UPLOAD = "gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data[0]);"
ON_ONE_PAGE = """gl.bindTexture(gl.TEXTURE_2D, other); texture.x = 3 * (textures.size > 1);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, texture.x, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data[0]);"""


def array_of(color, units):
    shader = f"uniform lowp sampler2D maps[2]; /* maps[0] */ void main() {{ gl_FragColor = {color}; }}"
    return {START: OTHER, SHADER: shader, BIND: OTHER_ON_UNIT_1.replace("UNITS", units)}


SECOND = "texture2D(maps[1], vec2(0))"
BOTH = array_of(f"texture2D(maps[0], vec2(0)) * {SECOND}", "[0, 1]")
FAIL = "throw new Error('too late')"
CASES = {
    "a rejection": ({DRAW_CALL: f"$ (async () => {{ {FAIL} }})();"}, 1, "too late"),
    "an error in a timer": ({DRAW_CALL: f"$ setTimeout(() => {{ {FAIL} }}, 700);"}, 1, "too late"),
    "an error in a frame": ({DRAW_CALL: f"$ requestAnimationFrame(() => {{ {FAIL} }});"}, 1, "too late"),
    "an error in a listener": (
        {DRAW_CALL: f"$ addEventListener('x', () => {{ {FAIL} }}); dispatchEvent(new Event('x'));"},
        1,
        "too late",
    ),
    "a rejection that is handled": ({DRAW_CALL: f"$ (async () => {{ {FAIL} }})().catch(() => {{}});"}, 0, ""),
    "a rejection while it loads": (
        {"export const kinds = [];": "Promise.reject(7);"},
        2,
        "while it was loaded",
    ),
    "its texture in the element that is read": (array_of(SECOND, "[1, 0]"), 0, ""),
    "its texture in the element that is not": (array_of(SECOND, "[0, 1]"), 1, "CONT-1"),
    "two textures": (BOTH, 2, "can sample 2 textures"),
    "two textures, and it says which": (BOTH | {DRAW_CALL: "$ return { texture };"}, 0, ""),
    "it returns what it does not draw": (
        {START: OTHER, DRAW_CALL: "gl.bindTexture(gl.TEXTURE_2D, other); $ return { texture };"},
        1,
        "CONT-1",
    ),
    "a final pass": ({START: OTHER, DRAW_CALL: INTO_OTHER}, 2, "end with a pass"),
    "an atlas": (
        {START: OTHER, UPLOAD: ON_ONE_PAGE, DRAW_CALL: "gl.bindTexture(gl.TEXTURE_2D, other); $"},
        2,
        "as an atlas does",
    ),
    "WebGL1 on its own canvas": (
        {"const program =": "gl = new OffscreenCanvas(1, 1).getContext('webgl'); $", "gl.RGBA8": "gl.RGBA"},
        2,
        "cannot be observed",
    ),
    "WebGL1 on the given canvas": ({"const program =": "gl = gl.canvas.getContext('webgl'); $"}, 2, "WebGL1"),
    "arguments that WebIDL converts": (
        {
            DRAW_CALL: """gl.activeTexture(String(gl.TEXTURE2)); gl.bindTexture([gl.TEXTURE_2D], texture);
                gl.uniform1i(gl.getUniformLocation(program, "map"), [2.5]); $""",
        },
        0,
        "",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_verdict(tmp_path, name):
    changes, status, words = CASES[name]
    write(tmp_path, MINE, changes)
    found, output = replay(tmp_path, MINE, DRAWN)
    assert (found, words in output) == (status, True), output


def test_a_run_on_an_engine_that_cannot_be_observed_blames_nothing(tmp_path):
    write(tmp_path, MINE, CASES["a final pass"][0])
    result, report = certify(tmp_path, MINE, "--profile=content")
    assert (result.returncode, report["causes"], len(report["problems"])) == (2, [], 1)


def test_an_engine_that_wants_a_context_to_itself_passes(tmp_path):
    write(tmp_path, MINE, {START: "$ if (gl.isTaken) throw new Error('taken'); gl.isTaken = true;"})
    result, _ = certify(tmp_path, MINE, "--profile=content")
    assert result.returncode == 0, result.stdout


def test_a_known_failure_of_one_api_is_not_stale_on_the_other(tmp_path):
    broken = "$ export const createWebGPUEngine = () => { throw new Error('not yet'); };"
    write(tmp_path, MINE, {"export const kinds = [];": broken})
    certify(tmp_path, MINE, "--clause=CONT-13", "--write-known-failures=known.toml")
    written = (tmp_path / "known.toml").read_text()
    assert "not yet" in written
    result, _ = certify(
        tmp_path, MINE, "--clause=CONT-13", "--api=webgl", "--write-known-failures=known.toml"
    )
    assert (result.returncode, (tmp_path / "known.toml").read_text()) == (0, written)


def test_a_late_error_fails_a_step_that_may_throw(tmp_path):
    wrapper = """import * as right from "./web/counters.js";
    export const { readCounters } = right;
    export function wrapWebGL(gl) {
      right.wrapWebGL(gl);
      const { bufferData } = gl;
      gl.bufferData = (...args) => (Promise.reject(Error("too late")), bufferData.apply(gl, args));
    }"""
    (tmp_path / MINE).write_text(wrapper)
    shutil.copytree(ROOT / "backends/web", tmp_path / "web")
    call = {"call": "bufferData", "args": ["ARRAY_BUFFER", 4, "STATIC_DRAW"]}
    status, output = replay(tmp_path, MINE, {"profile": "counters", "api": "webgl", "steps": [call]})
    assert (status, "too late" in output) == (1, True), output


def test_a_transient_attachment_is_made_as_it_was_asked_for(tmp_path):
    wrapper = """import * as right from "./web/index.js";
    export const { Texture } = right;
    export function createWebGPURenderer(device, ...rest) {
      // A browser that lacks the flag has nothing to refuse.
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TRANSIENT_ATTACHMENT;
      device.pushErrorScope("validation");
      device.createTexture({ size: [1, 1], format: "rgba8unorm", usage });
      device.popErrorScope().then((error) => error && Promise.reject(Error(error.message)));
      return right.createWebGPURenderer(device, ...rest);
    }"""
    (tmp_path / MINE).write_text(wrapper)
    shutil.copytree(ROOT / "backends/web", tmp_path / "web")
    assert certify(tmp_path, MINE, "--clause=CACHE-1")[0].returncode == 0
