"""Engines in Python that pass only by being seen to be right, and fail only by being seen to be wrong."""

import pytest

from tests.verdicts.starters import CYCLED, DRAWN, certify, replay, write

MINE = "mine.py:Target"
DRAW_CALL, CREATED = "self.triangle.render(vertices=3)", "self.live.add(native)"
SHADER = "uniform sampler2D map; out vec4 color; void main() { color = texture(map, vec2(0)); }"
IMPORTS, START = "import moderngl\n", "self.color = ctx.renderbuffer((1, 1))"
HELPERS = """$import ctypes, threading
from conformance.adapter import Bound
from conformance.observe.python.gl.library import function

def fail():
    raise KeyError("too late")

class Finalised:
    __del__ = staticmethod(fail)

def compiled(name, *arguments):
    function(name, *[ctypes.c_void_p] * len(arguments))(*arguments)

def unheard_texture():
    compiled("glGenTextures", 1, ctypes.addressof(name := ctypes.c_uint()))
    compiled("glBindTexture", 0x9102, name.value)
    compiled("glTexImage3DMultisample", 0x9102, 4, 0x8058, 2, 2, 2, 1)
    return name

def compiled_delete(texture):
    compiled("glDeleteTextures", 1, ctypes.addressof(name := ctypes.c_uint(texture.glo)))

def named_buffer():
    GL.glCreateBuffers(1, name := ctypes.c_uint())
    GL.glNamedBufferData(name.value, 64, None, GL.GL_STREAM_DRAW)
    return name
"""
OTHER = "$; self.other = ctx.texture((5, 5), 4); self.live.add(self.other)"
INTO_OTHER = "self.ctx.framebuffer(self.other).use(); $; self.framebuffer.use(); self.other.use(); $"


def array_of(color, units):
    shader = f"uniform sampler2D maps[2]; out vec4 color; void main() {{ color = {color}; }}"
    return {START: OTHER, SHADER: shader, DRAW_CALL: f"self.other.use(1); self.program['maps'] = {units}; $"}


SECOND = "texture(maps[1], vec2(0))"
BOTH = f"texture(maps[0], vec2(0)) * {SECOND}"
CASES = {
    "an error in a thread": ({DRAW_CALL: "$; threading.Timer(0.01, fail).start()"}, DRAWN, 1, "too late"),
    "an error in a finalizer": ({DRAW_CALL: "$; Finalised()"}, DRAWN, 1, "too late"),
    "an error while it loads": ({"class Textures:": "Finalised()\n$"}, DRAWN, 2, "was loaded"),
    "its texture in the element that is read": (array_of(SECOND, [1, 0]), DRAWN, 0, ""),
    "its texture in the element that is not": (array_of(SECOND, [0, 1]), DRAWN, 1, "CONT-1"),
    "two textures": (array_of(BOTH, [0, 1]), DRAWN, 2, "can sample 2 textures"),
    "it returns what it does not draw": (
        {START: OTHER, DRAW_CALL: "self.other.use(); $; return Bound(native)"},
        DRAWN,
        1,
        "CONT-1",
    ),
    "a final pass": ({START: OTHER, DRAW_CALL: INTO_OTHER}, DRAWN, 2, "end with a pass"),
    "it draws from compiled code": ({DRAW_CALL: "compiled('glFlush')"}, DRAWN, 2, "cannot be observed"),
    "a leak from compiled code": ({CREATED: "$; unheard_texture()"}, CYCLED, 1, "LIFE-1"),
    "a leak by direct state access": ({CREATED: "$; named_buffer()"}, CYCLED, 1, "buffer made by a call"),
    "no leak by direct state access": ({CREATED: "$; GL.glDeleteBuffers(1, named_buffer())"}, CYCLED, 0, ""),
    "compiled code frees what was heard": (
        {"native.release()": "compiled_delete(native)"},
        CYCLED,
        0,
        "",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_verdict(tmp_path, name):
    changes, program, status, words = CASES[name]
    write(tmp_path, MINE, {IMPORTS: HELPERS} | changes)
    # Mesa counts names up for ever unless it is told to reuse them, as other drivers do.
    for reuses_names in ("false", "true") if program is CYCLED else ("false",):
        found, output = replay(tmp_path, MINE, program, env={"force_gl_names_reuse": reuses_names})
        assert (found, words in output) == (status, True), output


def test_an_engine_that_wants_a_context_to_itself_passes(tmp_path):
    write(tmp_path, MINE, {START: "$; assert not ctx.extra; ctx.extra = True"})
    result, _ = certify(tmp_path, MINE, "--profile=content")
    assert result.returncode == 0, result.stdout


WGPU = """
import wgpu
from conformance.adapter import Bound

class Engine:
    def __init__(self, device):
        self.device = device

    def texture_for(self, usage, size=(1, 1, 1)):
        return self.device.create_texture(size=size, format="rgba8unorm", usage=usage)

    def copy(self, usage):
        encoder, source = self.device.create_command_encoder(), self.texture_for(usage)
        assert source.usage == usage
        encoder.copy_texture_to_texture({"texture": source}, {"texture": self.texture_for(2)}, (1, 1, 1))
        encoder.finish()

    def create(self, it):
        made = self.texture_for("TEXTURE_BINDING|COPY_DST", (it.width, it.height, 1))
        layout = {"bytes_per_row": 4 * it.width}
        self.device.queue.write_texture({"texture": made}, it.data[0], layout, made.size)
        return made

    def draw(self, made, through):
        return Bound(made)

    update = dispose = close = lambda *_: None

class Target:
    def wgpu_engine(self, device):
        engine = Engine(device)
        engine.create = lambda it: (CALL, Engine.create(engine, it))[1]
        return engine
"""


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("engine.copy(wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_SRC)", 0),
        ("engine.copy(wgpu.TextureUsage.TEXTURE_BINDING)", 1),
        ("engine.copy(wgpu.TextureUsage.COPY_DST)", 1),
    ],
)
def test_the_usage_that_the_harness_adds_neither_helps_nor_harms(tmp_path, call, status):
    (tmp_path / "mine.py").write_text(WGPU.replace("CALL", call))
    found, output = replay(tmp_path, MINE, DRAWN | {"steps": DRAWN["steps"][:2]})
    assert (found, "COPY_SRC" in output) == (status, bool(status)), output
