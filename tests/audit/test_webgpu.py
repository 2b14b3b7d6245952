"""Small WebGPU programs, each with known waste or with something that only looks like waste."""

from pathlib import Path

import pytest

from conformance.audit.page import located
from conformance.audit.page_agent import agent_script
from conformance.audit.rules import Settings

PRELUDE = """
const device = await (await navigator.gpu.requestAdapter()).requestDevice({
  requiredFeatures: ["texture-compression-bc"],
});
const {queue} = device;
const ramp = (length, seed = 0) => Uint8Array.from({length}, (_, index) => index * 7 + seed);
const [A, B] = [ramp(64), ramp(64, 1)];
const buffer = (size = 64, usage = 0xcc) => device.createBuffer({size, usage, label: "matrices"});
const texture = (more) => device.createTexture({size: [4, 4], format: "rgba8unorm", usage: 0x1f, ...more});
const [b, t] = [buffer(), texture()];
const write = (data, to = b, offset = 0) => queue.writeBuffer(to, offset, data);
const send = (data, to = {texture: t}) => queue.writeTexture(to, data, {bytesPerRow: 16}, [4, 4]);
function encode(record) {
  const encoder = device.createCommandEncoder(); record(encoder); return encoder.finish();
}
const submit = (record) => queue.submit([encode(record)]);
const toBuffer = (encoder, from) => encoder.copyBufferToBuffer(from, 0, b, 0, 64);
const toTexture = (encoder, buffer) =>
  encoder.copyBufferToTexture({buffer, bytesPerRow: 256}, {texture: t}, [4, 4]);
function stage(data, copy) {
  const staging = device.createBuffer({size: data.length, usage: 6, mappedAtCreation: true});
  new Uint8Array(staging.getMappedRange()).set(data); staging.unmap();
  submit((encoder) => copy(encoder, staging)); staging.destroy();
}
const group = (pipeline, resource) =>
  device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries: [{binding: 0, resource}]});
function compute(declaration, body, resource) {
  const code = `@group(0) @binding(0) ${declaration}; @compute @workgroup_size(1) fn main() { ${body}; }`;
  const module = device.createShaderModule({code});
  const pipeline = device.createComputePipeline({layout: "auto", compute: {module}});
  return (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline); pass.setBindGroup(0, group(pipeline, resource));
    pass.dispatchWorkgroups(1); pass.end();
  };
}
function painter(blend) {
  const module = device.createShaderModule({code: `@group(0) @binding(0) var<uniform> color: vec4f;
    @vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(f32(i % 2 * 4) - 1, f32(i / 2 * 4) - 1, 0, 1); }
    @fragment fn f() -> @location(0) vec4f { return color; }`});
  const fragment = {module, targets: [{format: "rgba8unorm", blend}]};
  const pipeline = device.createRenderPipeline({layout: "auto", vertex: {module}, fragment});
  return (pass) => {
    pass.setPipeline(pipeline); pass.setBindGroup(0, group(pipeline, {buffer: b})); pass.draw(3);
  };
}
const render = (paint, loadOp = "clear", view = t.createView()) => submit((encoder) => {
  const pass = encoder.beginRenderPass({colorAttachments: [{view, loadOp, storeOp: "store"}]});
  paint(pass); pass.end();
});
"""
VIDEO = """const video = Object.assign(document.createElement("video"), {src: "clip.webm", muted: true});
const shown = () => new Promise((resolve) => video.requestVideoFrameCallback(resolve));
await shown(); const screen = texture({size: [64, 48]})"""
COPY_VIDEO = "queue.copyExternalImageToTexture({source: video}, {texture: screen}, [64, 48])"

RESENT = (1, 64, 64, "FRAME-2 resent")
NEEDED = (1, 64, 0)

# The set-up, the frame (numbered n), and the steady frame.
PROGRAMS = {
    "unchanged": ("", "write(A)", RESENT),
    "unchanged NaNs": ("", "write(new Float32Array(16).fill(NaN))", RESENT),
    "sent from a timer": ("", "await new Promise((done) => setTimeout(done)); write(A)", RESENT),
    "offsets in elements, and a size of 0": (
        "const data = new Float32Array(20)",
        "data[1] = data[18] = n; queue.writeBuffer(b, 0, data, 2, 16); queue.writeBuffer(b, 0, data, 2, 0)",
        (2, 64, 64, "FRAME-2 resent"),
    ),
    "slots of one buffer": (
        "const slots = buffer(512)",
        "write(A, slots); write(A, slots, 256)",
        (2, 128, 128, "FRAME-2 resent"),
    ),
    "triple buffering": (
        "const ring = [b, buffer(), buffer()]",
        "for (const it of ring) write(ramp(64, n), it)",
        (3, 192, 0),
    ),
    "a call that throws": ("", "try { write(ramp(3)); } catch {}", (1, 3, 0)),
    "cleared by a command encoded earlier": (
        "",
        "const commands = encode((e) => e.clearBuffer(b)); write(A); queue.submit([commands])",
        NEEDED,
    ),
    "a clear that is never submitted": ("", "write(A); encode((e) => e.clearBuffer(b))", RESENT),
    "copied over": (
        "const from = buffer()",
        "write(A); submit((e) => e.copyBufferToBuffer(from, 0, b, 60, 4))",
        NEEDED,
    ),
    "copied from": (
        "const to = buffer()",
        "write(A); submit((e) => e.copyBufferToBuffer(b, to, 64))",
        RESENT,
    ),
    "the same bytes through a staging buffer": ("", "stage(A, toBuffer)", (0, 0, 64, "FRAME-2 resent")),
    "new bytes through a staging buffer": ("", "stage(ramp(64, n), toBuffer)", (0, 0, 0)),
    "the same bytes through one that is mapped again": (
        "const ring = device.createBuffer({size: 64, usage: 6})",
        """await ring.mapAsync(2); new Uint8Array(ring.getMappedRange()).set(A); ring.unmap();
        submit((encoder) => toBuffer(encoder, ring))""",
        (0, 0, 64, "FRAME-2 resent"),
    ),
    "the same texels through a staging buffer": (
        "const data = ramp(1024)",
        "data[16] = n; stage(data, toTexture)",
        (0, 0, 64, "CACHE-2 resent"),
    ),
    "new texels through a staging buffer": (
        "const data = ramp(1024)",
        "data[256] = n; stage(data, toTexture)",
        (0, 0, 0),
    ),
    "mapped and staged": (
        "",
        """write(A); const staging = device.createBuffer({size: 64, usage: 6, mappedAtCreation: true});
        new Uint8Array(staging.getMappedRange()).set(B); staging.unmap();
        submit((e) => e.copyBufferToBuffer(staging, b, 64)); staging.destroy()""",
        NEEDED,
    ),
    "written by a shader": (
        "const run = compute('var<storage, read_write> data: array<u32>', 'data[0]++', {buffer: b})",
        "write(A); submit(run)",
        NEEDED,
    ),
    "only read by a shader": (
        "const run = compute('var<storage> data: array<u32>', '_ = data[0]', {buffer: b})",
        "write(A); submit(run)",
        RESENT,
    ),
    "a storage texture": (
        """const run = compute('var image: texture_storage_2d<rgba8unorm, write>',
          'textureStore(image, vec2(0), vec4(1.0))', t.createView())""",
        "send(A); submit(run)",
        NEEDED,
    ),
    "changes in the row padding": (
        "const data = ramp(1024)",
        "data[16] = n; queue.writeTexture({texture: t}, data, {bytesPerRow: 256}, {width: 4, height: 4})",
        (1, 1024, 1024, "CACHE-2 resent"),
    ),
    "compressed blocks": (
        "const atlas = texture({size: [8, 8], format: 'bc1-rgba-unorm', usage: 6})",
        "queue.writeTexture({texture: atlas}, A, {bytesPerRow: 16}, [8, 8])",
        (1, 32, 32, "CACHE-2 resent"),
    ),
    "a whole texture for one texel": (
        "const large = texture({size: [32, 32]}), data = ramp(4096)",
        "data[700] = n; queue.writeTexture({texture: large}, data, {bytesPerRow: 128}, [32, 32])",
        (1, 4096, 0, "CACHE-5 oversized"),
    ),
    "rendered over": ("", "send(A); render(() => {})", NEEDED),
    "another level rendered": (
        "const chain = texture({mipLevelCount: 2})",
        "send(A, {texture: chain}); render(() => {}, 'clear', chain.createView({baseMipLevel: 1}))",
        (1, 64, 64, "CACHE-2 resent"),
    ),
    "a texture copied over": (
        "const from = texture()",
        "send(A); submit((e) => e.copyTextureToTexture({texture: from}, {texture: t, origin: [3, 3]}, [1]))",
        NEEDED,
    ),
    "rendered twice": (
        "const paint = painter()",
        "render(paint); render(paint)",
        (0, 0, 0, "FRAME-5 rerendered"),
    ),
    "a bundle rendered twice": (
        """const bundler = device.createRenderBundleEncoder({colorFormats: ["rgba8unorm"]});
        painter()(bundler);
        const bundle = bundler.finish(), paint = (pass) => pass.executeBundles([bundle])""",
        "render(paint); render(paint)",
        (0, 0, 0, "FRAME-5 rerendered"),
    ),
    "rendered twice from other data": (
        "const paint = painter()",
        "write(A); render(paint); write(B); render(paint)",
        (2, 128, 0),
    ),
    "blended twice": (
        "const paint = painter({color: {dstFactor: 'one'}, alpha: {}})",
        "render(paint, 'load'); render(paint, 'load')",
        (0, 0, 0),
    ),
    "a lost device": ("write(A); device.destroy()", "write(A)", NEEDED),
    "a paused video": (VIDEO, COPY_VIDEO, (1, 12_288, 12_288, "FRAME-6 no-new-frame")),
    "a video that plays": (
        f"{VIDEO}; video.loop = true; video.play()",
        f"await shown(); {COPY_VIDEO}",
        (1, 12_288, 0),
    ),
}


def page(setup, frame):
    return f"""<script type="module">{PRELUDE}{setup};
    let n = 0;
    requestAnimationFrame(async function step() {{
      n++; device.pushErrorScope("validation");
      {frame};
      const error = await device.popErrorScope();
      if (error) throw new Error(error.message);
      requestAnimationFrame(step);
    }});
    </script>"""


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_has_exactly_its_waste(audit_html, summary, name):
    setup, frame, expected = PROGRAMS[name]
    assert summary(audit_html(page(setup, frame))) == expected


def test_a_descriptor_is_read_at_its_call_and_not_at_submit(audit_html, summary):
    setup = """const other = texture().createView(), paint = painter();
      const attachment = {loadOp: "clear", storeOp: "store"}"""
    frame = """submit((encoder) => {
      for (attachment.view of [t.createView(), other]) {
        const pass = encoder.beginRenderPass({colorAttachments: [attachment]}); paint(pass); pass.end();
      }
    }); send(A)"""
    assert summary(audit_html(page(setup, frame))) == (1, 64, 0)


def test_mapped_writes_are_shown_apart_from_the_counters(audit_html):
    steady = audit_html(page(*PROGRAMS["mapped and staged"][:2]))["steady"]
    assert (steady["bytes"], steady["mapped_bytes"]) == (64, 64)


def test_a_size_that_can_be_read_only_once_still_reaches_the_api(audit_html):
    audit = audit_html(page("", "queue.writeTexture({texture: t}, A, {bytesPerRow: 16}, [4, 4].values())"))
    assert (audit["steady"]["calls"], audit["findings"]) == (1, [])
    assert "writeTexture could not be followed, at " in audit["gaps"][0]["text"]


def test_findings_are_ranked_by_waste_over_a_run_of_several_batches(audit_html):
    frame = "write(A); send(A); send(A); if (n % 3 === 0) write(ramp(96), rare)"
    audit = audit_html(page("const rare = buffer(96)", frame), frames=41)
    assert [(it["clause"], it["wasted_bytes"], it["frames"]) for it in audit["findings"]] == [
        ("CACHE-2", 128, 36),
        ("FRAME-2", 64, 36),
        ("FRAME-2", 32, 12),
    ]
    assert audit["findings"][1]["resource"] == {
        "kind": "buffer",
        "role": "uniform",
        "label": "matrices",
        "size": 64,
    }


def test_the_agent_changes_no_pixel_of_a_three_js_scene(browser):
    checkout = Path(__file__).parents[2]
    third_frame = """async () => {
      const {renderer} = await import("./stage.js");
      while (renderer.info.render.calls < 9) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return renderer.domElement.toDataURL();
    }"""
    images = []
    with located(f"{checkout}/examples/audit/instances.html?old", checkout) as url:
        for agent in ("", agent_script(Settings(frames=10_000))):
            with browser.new_page() as tab:
                tab.add_init_script(agent)
                tab.goto(url)
                images.append(tab.evaluate(third_frame))
    assert images[0] == images[1]
    assert len(images[0]) > 1500
