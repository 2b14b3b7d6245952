"""Each way in which `show` may hand over its frame, and what happens when it cannot be read."""

import json

import pytest

from tests.verdicts.starters import TEXTURE, UPDATE, certify, replay, write

PAGE, SCRIPT = "shown.mjs", "shown.py:Target"
SHOW = {
    "op": "show",
    "width": 5,
    "height": 4,
    "sprites": [{"name": "a", "x": 1}, {"name": "a", "x": 3, "y": 1}],
}
SHOWN = {"profile": "picture", "steps": [TEXTURE, SHOW, UPDATE, SHOW | {"width": 7}]}
END_OF_SHOW = "    },\n    close()"
START = "  const program = gl.createProgram();"
SIZED = {"show({ height, sprites }) {": "show({ width, height, sprites }) {"}
OWN_CANVAS = SIZED | {
    "gl.clearColor(": "Object.assign(gl.canvas, { width, height });$",
    END_OF_SHOW: "return gl.canvas;$",
}
TOP_DOWN = {"1.0 - uv.y * 2.0": "uv.y * 2.0 - 1.0"}
WEBGL1_START = """
  gl = document.createElement("canvas").getContext("webgl", { antialias: false });
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 2, 0, 0, 2]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  SHADERS.set(gl.VERTEX_SHADER, `attribute vec2 p; varying vec2 uv;
    void main() { uv = p; gl_Position = vec4(p * vec2(2, -2) + vec2(-1, 1), 0, 1); }`);
  SHADERS.set(gl.FRAGMENT_SHADER, `varying highp vec2 uv; uniform sampler2D map;
    void main() { gl_FragColor = texture2D(map, uv); }`);
$"""
CLAMPED = """for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
  gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);$"""
WEBGL1 = OWN_CANVAS | {START: WEBGL1_START, "textures.add(texture);": CLAMPED, "gl.RGBA8": "gl.RGBA"}
READ_PIXELS = (
    "const bytes = new Uint8Array(4 * width * height);"
    "gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes); return bytes;$"
)
COPY_TO_TEXTURE = (
    "const frame = gl.createTexture(); gl.bindTexture(gl.TEXTURE_2D, frame);"
    "gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, width, height, 0); return frame;$"
)
PAGE_TOP_DOWN = TOP_DOWN | {"height - sprite.y - sprite.height": "sprite.y"}
SCRIPT_TOP_DOWN = TOP_DOWN | {"frame.height - sprite.y - sprite.height": "sprite.y"}
FORGETFUL = {
    PAGE: {"gl.texSubImage2D(": "void ("},
    SCRIPT: {"native.write(": "slice("},
}
WAYS = {
    "its own canvas": (PAGE, OWN_CANVAS | {START: 'gl = new OffscreenCanvas(1, 1).getContext("webgl2");$'}),
    "WebGL1": (PAGE, WEBGL1),
    "bytes in a page": (PAGE, SIZED | PAGE_TOP_DOWN | {END_OF_SHOW: READ_PIXELS}),
    "a texture in a page": (PAGE, SIZED | {END_OF_SHOW: COPY_TO_TEXTURE}),
    "the bound framebuffer": (SCRIPT, {"return self.screen": "pass"}),
    "bytes": (SCRIPT, SCRIPT_TOP_DOWN | {"return self.screen": "$.read((0, 0, *self.color.size), 4)"}),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_frame_is_judged_however_it_is_handed_over(tmp_path, way):
    target, changes = WAYS[way]
    write(tmp_path, target, changes | FORGETFUL[target])
    status, output = replay(tmp_path, target, SHOWN)
    # The first frame was right, or PICT-1 would be broken too.
    assert (status, "PICT-2" in output, "PICT-1" in output) == (1, True, False), output


@pytest.mark.parametrize(
    ("target", "changes", "remedy"),
    [
        (PAGE, {"gl.drawArrays(": "void ("}, "its plainest frame is black"),
        (PAGE, {END_OF_SHOW: "return new OffscreenCanvas(3, 3);$"}, "3×3"),
        (SCRIPT, SCRIPT_TOP_DOWN, "its plainest frame is upside down"),
        (SCRIPT, {"return self.screen": "return bytes(5)"}, "show() returned 5 bytes"),
        (SCRIPT, {"return self.screen": "return 'done'"}, "str is not a GL name"),
    ],
)
def test_a_mistake_of_the_adapter_is_not_blamed_on_the_engine(tmp_path, target, changes, remedy):
    write(tmp_path, target, changes)
    result, report = certify(tmp_path, target, "--profile=picture")
    output = " ".join((result.stdout + result.stderr).split())
    assert (result.returncode, remedy in output, report.get("causes") or []) == (2, True, []), output


def test_an_error_on_webgl1_is_seen(tmp_path):
    write(tmp_path, PAGE, WEBGL1 | {"gl.texSubImage2D(": "gl.enable(0);$"})
    status, output = replay(tmp_path, PAGE, SHOWN)
    assert (status, "PICT-11" in output, "INVALID_ENUM" in output) == (1, True, True), output


def test_a_fault_of_one_style_is_shrunk_to_one_sprite_and_named(tmp_path):
    changes = {
        "class Engine:": '$\n    styles = ("unlit", "lit")\n',
        "sprite.texture.use()": '$; sprite.texture.swizzle = "BGRA" if sprite.style == "lit" else "RGBA"',
    }
    write(tmp_path, SCRIPT, changes)
    result, report = certify(tmp_path, SCRIPT, "--profile=picture")
    [cause] = report["causes"]
    failure = cause["failure"]
    assert [each["op"] for each in failure["program"]["steps"]] == ["texture", "show"], json.dumps(failure)
    assert len(failure["program"]["steps"][1]["sprites"]) == 1
    assert ("in the style lit" in failure["expected"], "red and blue swapped" in failure["actual"]) == (
        True,
        True,
    )
    assert (tmp_path / "out/index.html").read_text().count('src="data:image/png') >= 2
    assert result.returncode == 1
