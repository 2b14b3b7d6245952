"""Small WebGL2 programs, each with known waste or with something that only looks like waste."""

import random

import pytest

from conformance.audit.page_agent import agent_script
from conformance.audit.rules import Settings
from conformance.browser.server import serve

PRELUDE = """
const gl = Object.assign(document.createElement("canvas"), {width: 8, height: 8}).getContext("webgl2");
const {ARRAY_BUFFER: AB, TEXTURE_2D: T2, RGBA, UNSIGNED_BYTE: UB, DYNAMIC_DRAW: USE, FRAMEBUFFER: FB} = gl;
const ramp = (length, seed = 0) => Uint8Array.from({length}, (_, index) => index * 7 + seed);
const [A, B] = [ramp(64), ramp(64, 1)];
function buffer(size = 64, target = AB) {
  const made = gl.createBuffer(); gl.bindBuffer(target, made); gl.bufferData(target, size, USE); return made;
}
function texture(side = 4, levels = 1) {
  const made = gl.createTexture(); gl.bindTexture(T2, made);
  gl.texStorage2D(T2, levels, gl.RGBA8, side, side); return made;
}
function target(of = texture()) {
  const made = gl.createFramebuffer(); gl.bindFramebuffer(FB, made);
  gl.framebufferTexture2D(FB, gl.COLOR_ATTACHMENT0, T2, of, 0); return made;
}
function program(color = "vec4(gain)", feedback = []) {
  const made = gl.createProgram();
  for (const [type, code] of [
    [gl.VERTEX_SHADER, "out float v; void main() { v = 3.; " +
      "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"],
    [gl.FRAGMENT_SHADER, "precision highp float; uniform float gain; uniform sampler2D image; " +
      "uniform vec4 bones[64]; " +
      `out vec4 c; void main() { c = ${color}; }`],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, "#version 300 es\\n" + code);
    gl.compileShader(shader); gl.attachShader(made, shader);
  }
  gl.transformFeedbackVaryings(made, feedback, gl.SEPARATE_ATTRIBS);
  gl.linkProgram(made); gl.useProgram(made); return made;
}
const SAMPLE = "texelFetch(image, ivec2(gl_FragCoord.xy) % 4, 0)";
const gain = (value) =>
  gl.uniform1f(gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), "gain"), value);
const draw = () => gl.drawArrays(gl.TRIANGLES, 0, 3);
const render = (into) => { gl.bindFramebuffer(FB, into); gl.clear(gl.COLOR_BUFFER_BIT); draw(); };
const write = (data, offset = 0) => gl.bufferSubData(AB, offset, data);
const send = (data, side = 4, x = 0, y = 0) => gl.texSubImage2D(T2, 0, x, y, side, side, RGBA, UB, data);
const sketch = new OffscreenCanvas(4, 4).getContext("2d");
const paint = (n) => { sketch.fillStyle = `rgb(${n} 0 0)`; sketch.fillRect(0, 0, 2, 2); };
"""

RESENT = (1, 64, 64, "FRAME-2 resent")
RESENT_TEXTURE = (1, 64, 64, "CACHE-2 resent")
NEEDED = (1, 64, 0)
RERENDERED = (0, 0, 0, "FRAME-5 rerendered")

# The set-up, the frame (numbered n), and the steady frame.
PROGRAMS = {
    "unchanged bufferSubData": ("buffer()", "write(A)", RESENT),
    "unchanged bufferData": ("buffer()", "gl.bufferData(AB, A, USE)", RESENT),
    "a part of a wider view": (
        "buffer(); const data = new Float32Array(new ArrayBuffer(400), 8, 50)",
        "data[1] = data[18] = n; gl.bufferSubData(AB, 0, data, 2, 16)",
        RESENT,
    ),
    "sent for each draw": (
        "buffer(); program()",
        "for (const _ of [1, 2, 3]) { write(ramp(64, n)); draw(); }",
        (3, 192, 128, "FRAME-2 sent-per-use"),
    ),
    "a whole buffer for one byte": (
        "buffer(4096); const data = ramp(4096)",
        "data[99] = n; write(data)",
        (1, 4096, 0, "FRAME-1 oversized"),
    ),
    "one camera in six buffers": (
        "const all = Array.from({length: 6}, () => buffer())",
        "for (const each of all) { gl.bindBuffer(AB, each); write(ramp(64, n)); }",
        (6, 384, 0, "FRAME-4 split-group"),
    ),
    "only the last byte changes": ("buffer(67)", "A[63] = n; write(A, 3)", NEEDED),
    "A, B, A": ("buffer()", "write(A); write(B)", (2, 128, 0)),
    "a ring of ranges": ("buffer(192)", "write(n % 2 ? A : B, (n % 3) * 64)", NEEDED),
    "zeros for a new buffer": (
        "",
        "const made = buffer(512); write(new Uint8Array(512)); gl.deleteBuffer(made)",
        (2, 1024, 0),
    ),
    "blending of one draw buffer": (
        "const into = target(); program();"
        'gl.getExtension("OES_draw_buffers_indexed").enableiOES(gl.BLEND, 0)',
        "for (const _ of [1, 2]) { gl.bindFramebuffer(FB, into); draw(); }",
        (0, 0, 0),
    ),
    "flipY, which does nothing to a bitmap": (
        "texture(); paint(9); const bitmap = await createImageBitmap(sketch.canvas)",
        "gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, n % 2); send(bitmap)",
        (1, 64, 64, "FRAME-6 no-new-frame"),
    ),
    "orphaning": ("buffer()", "gl.bufferData(AB, 64, USE); write(A)", (2, 128, 0)),
    "a refused write": ("buffer(32)", "write(A)", NEEDED),
    "copied over": (
        "buffer(64, gl.COPY_READ_BUFFER); buffer(128)",
        "write(A); write(A, 64); gl.copyBufferSubData(gl.COPY_READ_BUFFER, AB, 0, 60, 4)",
        (2, 128, 64, "FRAME-2 resent"),
    ),
    "read into": (
        "gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer())",
        "write(A); gl.readPixels(0, 0, 2, 2, RGBA, UB, 0)",
        NEEDED,
    ),
    "transform feedback": (
        "const output = buffer(); program(undefined, ['v'])",
        """gl.bindBuffer(AB, output); write(A); gl.bindBuffer(AB, null);
        gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, output);
        gl.beginTransformFeedback(gl.TRIANGLES); draw(); gl.endTransformFeedback();
        gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null)""",
        NEEDED,
    ),
    "unchanged texImage2D": (
        "gl.bindTexture(T2, gl.createTexture())",
        "gl.texImage2D(T2, 0, RGBA, 4, 4, 0, RGBA, UB, A)",
        RESENT_TEXTURE,
    ),
    "the same bytes in another shape": (
        "gl.bindTexture(T2, gl.createTexture())",
        "gl.texImage2D(T2, 0, RGBA, n % 2 ? 2 : 8, n % 2 ? 8 : 2, 0, RGBA, UB, A)",
        NEEDED,
    ),
    "changes outside the unpacked region": (
        """texture(); const data = ramp(256); gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 8);
        gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 1); gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1)""",
        "data[35] = data[52] = n; send(data)",
        RESENT_TEXTURE,
    ),
    "flipped by turns": ("texture()", "gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, n % 2); send(A)", NEEDED),
    "each face of a cube": (
        "gl.bindTexture(gl.TEXTURE_CUBE_MAP, gl.createTexture())",
        """for (const face of [0, 1]) {
          gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, RGBA, 4, 4, 0, RGBA, UB, ramp(64, n));
        }""",
        (2, 128, 0),
    ),
    "a layer of an array": (
        """gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());
        gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, 4, 4, 3)""",
        "gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, 2, 4, 4, 1, RGBA, UB, A)",
        RESENT_TEXTURE,
    ),
    "compressed blocks": (
        """const format = gl.getExtension("WEBGL_compressed_texture_s3tc").COMPRESSED_RGBA_S3TC_DXT5_EXT;
        gl.bindTexture(T2, gl.createTexture())""",
        "gl.compressedTexImage2D(T2, 0, format, 8, 8, 0, A)",
        RESENT_TEXTURE,
    ),
    "mipmaps overwrite all but the base": (
        "texture(4, 2)",
        "send(A); gl.texSubImage2D(T2, 1, 0, 0, 2, 2, RGBA, UB, B); gl.generateMipmap(T2)",
        (2, 80, 64, "CACHE-2 resent"),
    ),
    "cleared": ("target()", "send(A); gl.clear(gl.COLOR_BUFFER_BIT)", NEEDED),
    "drawn on": ("target(); program()", "send(A); draw()", NEEDED),
    "copied into": ("texture()", "send(A); gl.copyTexSubImage2D(T2, 0, 3, 3, 0, 0, 1, 1)", NEEDED),
    "blitted onto": (
        "target(); gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null)",
        "send(A); gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST)",
        NEEDED,
    ),
    "filled from a pixel buffer": (
        "texture(); const pixels = buffer()",
        """send(A); gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, pixels); send(0);
        gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null)""",
        (2, 64, 0),
    ),
    "a still canvas": (
        "gl.bindTexture(T2, gl.createTexture()); paint(9)",
        "gl.texImage2D(T2, 0, RGBA, RGBA, UB, sketch.canvas)",
        (1, 64, 64, "FRAME-6 no-new-frame"),
    ),
    **{
        f"a fine canvas that {name}": (
            """gl.bindTexture(T2, gl.createTexture());
            const fine = new OffscreenCanvas(4, 4).getContext("2d", {colorType: "float16"})""",
            f"""const data = new Float16Array(64).fill(1); data[0] = {red};
            fine.putImageData(new ImageData(data, 4, 4, {{pixelFormat: "rgba-float16"}}), 0, 0);
            gl.texImage2D(T2, 0, gl.RGBA16F, RGBA, gl.HALF_FLOAT, fine.canvas)""",
            expected,
        )
        for name, red, expected in (
            ("changes by less than a byte shows", "n / 65536", (1, 64, 0)),
            ("stays", "0.5", (1, 64, 64, "FRAME-6 no-new-frame")),
        )
    },
    "a moving canvas": ("texture()", "paint(n); send(sketch.canvas)", NEEDED),
    "a target rendered for each reader": (
        "const image = texture(), into = target(image), maker = program(), reader = program(SAMPLE)",
        """for (const _ of [1, 2, 3]) {
          gl.useProgram(maker); gain(n); render(into);
          gl.useProgram(reader); gl.bindTexture(T2, image); render(null);
        }""",
        RERENDERED,
    ),
    "a target drawn twice with no clear": (
        "const into = target(); program()",
        "for (const _ of [1, 2]) { gl.bindFramebuffer(FB, into); draw(); }",
        RERENDERED,
    ),
    "a target blended twice": (
        "const into = target(); program(); gl.enable(gl.BLEND)",
        "for (const _ of [1, 2]) { gl.bindFramebuffer(FB, into); draw(); }",
        (0, 0, 0),
    ),
    "a target with other uniforms": (
        "const into = target(); program()",
        "for (const value of [1, 2, 1]) { gain(value); render(into); }",
        (0, 0, 0),
    ),
    "a target with another viewport": (
        "const into = target(); program()",
        "for (const x of [0, 2]) { gl.viewport(x, 0, 2, 4); render(into); }",
        (0, 0, 0),
    ),
    "ping-pong": (
        "const images = [texture(), texture()], targets = images.map((it) => target(it)); program(SAMPLE)",
        "for (const turn of [0, 1, 0, 1]) { gl.bindTexture(T2, images[turn]); render(targets[1 - turn]); }",
        (0, 0, 0),
    ),
}


def page(setup, frame):
    return f"""<script type="module">{PRELUDE}{setup};
    let n = 0;
    requestAnimationFrame(async function step() {{ n++; {frame}; requestAnimationFrame(step); }});
    </script>"""


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_has_exactly_its_waste(audit_html, summary, name):
    setup, frame, expected = PROGRAMS[name]
    check = "" if "refused" in name else "; if (gl.getError()) throw new Error('the test program is wrong')"
    assert summary(audit_html(page(setup, frame + check))) == expected


def test_overlapping_unaligned_writes_are_redundant_exactly_when_every_byte_was_held(audit_html):
    chance, held, frames, expected = random.Random(1), [None] * 1000, [], []
    for _ in range(8):
        frames.append([])
        expected.append(0)
        for _ in range(200):
            offset, length = chance.randrange(400), chance.randrange(1, 600)
            odd = chance.choice([-1, -1, -1, -1, 0, length - 1, chance.randrange(length)])
            is_copy = chance.random() < 0.05
            data = [None if is_copy else int(index == odd) for index in range(length)]
            expected[-1] += length * (not is_copy and held[offset : offset + length] == data)
            held[offset : offset + length] = data
            frames[-1].append([offset, length, odd, int(is_copy)])
    frame = f"""for (const [offset, length, odd, isCopy] of {frames}[n - 1] ?? []) {{
      const data = new Uint8Array(length + 7).subarray(offset % 8).subarray(0, length);
      data[odd] = 1;
      if (isCopy) gl.copyBufferSubData(gl.COPY_READ_BUFFER, AB, 0, offset, length);
      else write(data, offset);
    }}"""
    audit = audit_html(page("buffer(1000, gl.COPY_READ_BUFFER); buffer(1000)", frame))
    assert [each["redundant_bytes"] for each in audit["frames"]] == expected
    assert min(expected) > 0


def test_the_waste_of_a_whole_upload_is_what_lies_outside_the_span_of_its_changes(audit_html):
    audit = audit_html(
        page("buffer(4099); const data = ramp(4099)", "data[101] = data[900] = n; write(data)")
    )
    assert audit["findings"][0]["wasted_bytes"] == 4099 - 800


def test_uploads_after_each_loss_are_not_waste(audit_html, summary):
    setup = """const loser = gl.getExtension("WEBGL_lose_context");
    const event = (name) => new Promise((done) => gl.canvas.addEventListener(name, (it) => {
      it.preventDefault(); setTimeout(done);
    }, {once: true}))"""
    frame = """texture(); send(A); gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 2);
    loser.loseContext(); send(A); await event("webglcontextlost");
    loser.restoreContext(); await event("webglcontextrestored")"""
    assert summary(audit_html(page(setup, frame))) == (2, 128, 0)


def test_uniforms_draws_and_passes_are_shown_apart_from_the_counters(audit_html):
    steady = audit_html(
        page("const into = target(); program()", "gain(n); render(into); draw(); render(null)")
    )["steady"]
    assert [steady[key] for key in ("calls", "uniform_bytes", "draws", "passes")] == [0, 4, 3, 2]


def test_an_iterable_for_a_uniform_is_counted_and_still_arrives(audit_html):
    setup = """const made = program("vec4(1)"), tint = (() => {
      const shader = gl.getAttachedShaders(made)[1];
      gl.shaderSource(shader, `#version 300 es
        uniform lowp vec3 t; out lowp vec4 c; void main() { c = t.xyzz; }`);
      gl.compileShader(shader); gl.linkProgram(made); return gl.getUniformLocation(made, "t"); })()"""
    frame = """gl.uniform3fv(tint, new Set([1, 2, 3])); gl.uniform3fv(tint, [0, 0, 1].values());
      if (gl.getUniform(made, tint).join() !== "0,0,1") throw new Error("lost")"""
    audit = audit_html(page(setup, frame))
    assert (audit["steady"]["uniform_bytes"], audit["gaps"]) == (24, [])


def test_norm16_texels_count_two_bytes_a_channel(audit_html):
    setup = 'gl.getExtension("EXT_texture_norm16"); gl.bindTexture(T2, gl.createTexture())'
    frame = "gl.texImage2D(T2, 0, 0x822a, 4, 4, 0, gl.RED, gl.UNSIGNED_SHORT, new Uint16Array(99).fill(9))"
    steady = audit_html(page(setup, frame))["steady"]
    assert [steady[key] for key in ("bytes", "payload", "redundant_bytes", "live_bytes")] == [32] * 4


def test_webgl1_is_followed_without_raising_an_error(audit_html, summary):
    prelude = PRELUDE.replace('"webgl2"', '"webgl"')
    setup = """gl.bindTexture(T2, gl.createTexture()); gl.texImage2D(T2, 0, RGBA, 4, 4, 0, RGBA, UB, null);
      const into = target(gl.getParameter(gl.TEXTURE_BINDING_2D)), made = gl.createProgram();
      for (const [type, code] of [[gl.VERTEX_SHADER, "gl_Position"], [gl.FRAGMENT_SHADER, "gl_FragColor"]]) {
        const shader = gl.createShader(type); gl.shaderSource(shader, `void main() { ${code} = vec4(1); }`);
        gl.compileShader(shader); gl.attachShader(made, shader);
      }
      gl.linkProgram(made); gl.useProgram(made); gl.disableVertexAttribArray(0);
      const lists = gl.getExtension("WEBGL_draw_buffers")"""
    frame = """lists.drawBuffersWEBGL([gl.COLOR_ATTACHMENT0]); render(into); render(into);
      if (gl.getError()) throw new Error("a GL error")"""
    audit = audit_html(page(setup, frame).replace(PRELUDE, prelude))
    assert (summary(audit), audit["steady"]["draws"], audit["apis"]) == (RERENDERED, 2, ["WebGL1"])


def test_shadows_of_assets_make_way_and_stay_under_the_cap(audit_html):
    setup = "for (let i = 0; i < 4; i++) { buffer(256); write(ramp(256)); } buffer()"
    audit = audit_html(page(setup, "write(A)"), shadow_bytes=1024)
    assert (audit["steady"]["redundant_bytes"], audit["shadow"]["peak_bytes"]) == (64, 1024)


def test_what_does_not_fit_the_cap_is_reported_as_not_compared(audit_html):
    audit = audit_html(page("buffer()", "write(A)"), shadow_bytes=32)
    assert (audit["steady"]["unchecked_bytes"], audit["findings"]) == (64, [])
    assert "--shadow-mib" in audit["notes"][0]


def test_the_agent_changes_no_pixel_and_no_error(browser):
    script = f"""() => {{ {PRELUDE}
      const [source, into] = [texture(), target()];
      program(SAMPLE); gl.bindTexture(T2, source); send(A); paint(200); send(sketch.canvas, 2, 1, 1);
      const drawn = new Uint8Array(64);
      render(into);
      gl.readPixels(0, 0, 4, 4, RGBA, UB, drawn);
      const errors = [gl.getError()];
      gl.bufferSubData(0x1234, 0, A); write(A);
      try {{ gl.texImage2D(T2); }} catch (error) {{ errors.push(error.name); }}
      return [[...drawn], [...errors, ...[gl.getError(), gl.getError()].sort(), gl.getError()]];
    }}"""
    results = []
    with serve({"/": ""}) as origin:
        for agent in ("", agent_script(Settings())):
            with browser.new_page() as tab:
                tab.add_init_script(agent)
                tab.goto(origin)
                results.append(tab.evaluate(script))
    assert results[0] == results[1]
    assert len(set(results[0][0])) > 30
    assert results[0][1] == [0, "TypeError", 0x500, 0x502, 0]


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ("gl.uniform4fv(at(0), data)", (0, 0, 1024, "FRAME-2 resent")),
        ("gl.uniform4fv(at(0), [...data])", (0, 0, 1024, "FRAME-2 resent")),
        ("data[9] = n; gl.uniform4fv(at(0), data)", (0, 0, 0)),
        ("gl.uniform4fv(at(0), data); gl.uniform4f(at(5), 2, 2, 2, 2)", (0, 0, 0)),
        ("gl.uniform4fv(at(0), data, 0, 16)", (0, 0, 0)),
    ],
)
def test_a_large_uniform_is_compared(audit_html, summary, frame, expected):
    setup = """const made = program("bones[int(gain)]"), data = new Float32Array(256).fill(1);
        const at = (index) => gl.getUniformLocation(made, `bones[${index}]`)"""
    assert summary(audit_html(page(setup, f"{frame}; gl.drawArrays(gl.TRIANGLES, 0, 3)"))) == expected
