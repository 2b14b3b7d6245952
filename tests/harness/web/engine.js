// Two small engines that upload at once, really draw, and return nothing. Each has the fault that the test asks for.
import { fault, gpuSampler, linkProgram, readFault } from "./common.js";

const SOURCES = ["canvas", "bitmap", "image", "video-frame"];
export const kinds = {
  webgl: [...SOURCES, "flip-arrays", "bc1-rgba-unorm", "index-buffers"],
  webgpu: [...SOURCES, "uniform-buffers"],
};
// The data of a buffer starts here, after bytes that a read from the wrong place would see.
const OFFSET = 256;
const BC1 = 0x83f1;

function engine({ allocate, upload, draw, free, idle, errAside }) {
  const [live, kept] = [new Set(), []];
  function dispose(resource) {
    live.delete(resource);
    if (fault === "frees when the GPU is done") idle().then(() => free(resource.storage));
    else if (fault !== "leaves storage to the collector") free(resource.storage);
    if (fault === "keeps the resource") kept.push(resource);
    if (fault === "keeps the source")
      kept.push(resource.description.image ?? resource.description.data[0].subarray(1));
    if (fault === "logs the resource")
      [console.log, console.dir, console.table].forEach((log) => log(resource));
  }
  return {
    create(description) {
      const resource = { description, storage: allocate(description) };
      upload(resource);
      live.add(resource);
      return resource;
    },
    announce(resource) {
      if (fault === "errs in a step's only call") errAside();
      else if (fault !== "uploads after the draw") upload(resource);
    },
    draw(resource) {
      if (fault === "draws nothing") return;
      if (fault === "returns a forgery") return { texture: { width: 2, height: 2 } };
      if (fault === "frees before the draw") draw(resource, () => free(resource.storage));
      else draw(resource, () => {});
      if (fault === "uploads after the draw") upload(resource);
      if (fault === "frees after the draw") free(resource.storage);
    },
    dispose,
    close: () => live.forEach(dispose),
  };
}

export async function createWebGLEngine(gl) {
  await readFault();
  const { TEXTURE_2D, ELEMENT_ARRAY_BUFFER } = gl;
  // State is set once and then trusted, as in an engine that caches it.
  gl.useProgram(linkProgram(gl));
  if (fault === "leaves awkward state") {
    gl.colorMask(false, false, false, false);
    gl.scissor(0, 0, 0, 0);
    for (const name of [gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD, gl.BLEND]) gl.enable(name);
    gl.pixelStorei(gl.PACK_SKIP_ROWS, 3);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
  }
  const names = Object.keys(WebGL2RenderingContext).filter((name) =>
    /^(?!VERTEX_ATTRIB|UNIFORM_BLOCK).*_BINDING(_|$)|^(UN)?PACK_|^(CURRENT_PROGRAM|VIEWPORT|COLOR_WRITEMASK|SCISSOR_TEST|BLEND|RASTERIZER_DISCARD)$/.test(
      name,
    ),
  );
  const state = () => names.map((name) => gl.getParameter(gl[name])).map((it) => (it?.join ? it.join() : it));
  let stateLeft;
  const loser = gl.getExtension("WEBGL_lose_context");

  return engine({
    allocate: ({ type }) => (type === "buffer" ? gl.createBuffer() : gl.createTexture()),
    upload({ storage, description: { type, format, width, height, data, image, flipY } }) {
      const changed = stateLeft && state().findIndex((value, index) => value !== stateLeft[index]);
      if (stateLeft && changed >= 0) throw new Error(`${names[changed]} has changed`);
      stateLeft = undefined;
      if (type === "buffer") {
        gl.bindBuffer(ELEMENT_ARRAY_BUFFER, storage);
        gl.bufferData(ELEMENT_ARRAY_BUFFER, OFFSET + data.byteLength, gl.STATIC_DRAW);
        return gl.bufferSubData(ELEMENT_ARRAY_BUFFER, OFFSET, data);
      }
      gl.bindTexture(TEXTURE_2D, storage);
      if (flipY || fault !== "leaves flipY set") gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
      if (format.startsWith("bc1")) {
        if (fault !== "forgets the extension") gl.getExtension("WEBGL_compressed_texture_s3tc");
        gl.compressedTexImage2D(TEXTURE_2D, 0, BC1, width, height, 0, data[0]);
      } else
        gl.texImage2D(TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, image ?? data[0]);
      gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      gl.texParameteri(
        TEXTURE_2D,
        gl.TEXTURE_MIN_FILTER,
        fault === "is incomplete" ? gl.NEAREST_MIPMAP_NEAREST : gl.NEAREST,
      );
      for (const axis of "ST") gl.texParameteri(TEXTURE_2D, gl[`TEXTURE_WRAP_${axis}`], gl.CLAMP_TO_EDGE);
      if (fault === "hides an error") (gl.texParameteri(TEXTURE_2D, 0, 0), gl.getError());
    },
    draw({ storage, description: { type } }, beforeDraw) {
      if (type === "buffer")
        return gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_SHORT, fault === "binds at 0" ? 0 : OFFSET);
      gl.bindTexture(TEXTURE_2D, storage);
      beforeDraw();
      gl.drawArrays(gl.POINTS, 0, 1);
      if (fault === "leaves awkward state") stateLeft = state();
    },
    free: (storage) =>
      storage instanceof WebGLBuffer ? gl.deleteBuffer(storage) : gl.deleteTexture(storage),
    errAside: () => loser.restoreContext(),
    async idle() {
      const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      while (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await scheduler.postTask(() => {});
    },
  });
}

export async function createWebGPUEngine(device) {
  await readFault();
  const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const format = "rgba8unorm";
  const screen = device.createTexture({ size: [1, 1], format, usage: RENDER_ATTACHMENT });
  const module = device.createShaderModule({
    code: "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); } @fragment fn f() -> @location(0) vec4f { return vec4f(); }",
  });
  function pipelineFor(...entries) {
    const group = device.createBindGroupLayout({
      entries: entries.map((entry, binding) => ({ binding, visibility: GPUShaderStage.FRAGMENT, ...entry })),
    });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [group] });
    return [
      group,
      device.createRenderPipeline({
        layout,
        vertex: { module },
        fragment: { module, targets: [{ format }] },
      }),
    ];
  }
  const pipelines = {
    texture: pipelineFor({ texture: {} }, { sampler: {} }),
    buffer: pipelineFor({ buffer: { hasDynamicOffset: true } }),
  };

  const made = engine({
    allocate: ({ type, width, height, data }) =>
      type === "buffer"
        ? device.createBuffer({
            size: OFFSET + data.byteLength,
            usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
          })
        : device.createTexture({
            size: [width, height],
            format,
            usage: TEXTURE_BINDING | COPY_DST | RENDER_ATTACHMENT,
          }),
    upload({ storage, description: { type, width, height, data, image } }) {
      if (fault === "copies without the usage") {
        const encoder = device.createCommandEncoder();
        const copy = type === "buffer" ? "copyBufferToBuffer" : "copyTextureToTexture";
        const spare = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
        const other = device.createTexture({ size: [1, 1], format, usage: COPY_DST });
        encoder[copy](
          ...(type === "buffer"
            ? [storage, 0, spare, 0, 4]
            : [{ texture: storage }, { texture: other }, [1, 1]]),
        );
        encoder.finish();
      }
      if (type === "buffer") device.queue.writeBuffer(storage, OFFSET, data);
      else if (image)
        device.queue.copyExternalImageToTexture({ source: image }, { texture: storage }, [width, height]);
      else
        device.queue.writeTexture({ texture: storage }, data[0], { bytesPerRow: 4 * width }, [width, height]);
      if (fault === "hides an error") {
        device.pushErrorScope("validation");
        device.createSampler({ maxAnisotropy: 0 });
        device.popErrorScope();
      }
    },
    draw({ storage, description: { type, data, sampling } }, beforeDraw) {
      const [layout, pipeline] = pipelines[type];
      const resources =
        type === "buffer"
          ? [{ buffer: storage, size: data.byteLength }]
          : [storage.createView(), gpuSampler(device, { ...sampling, wrap: sampling.wrap[0] })];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: screen.createView(), loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout, entries }),
        type === "buffer" ? [fault === "binds at 0" ? 0 : OFFSET] : [],
      );
      pass.draw(3);
      pass.end();
      beforeDraw();
      device.queue.submit([encoder.finish()]);
    },
    free: (storage) => storage.destroy(),
    errAside: () => pipelines.texture[1].getBindGroupLayout(1000),
    idle: () => device.queue.onSubmittedWorkDone(),
  });
  return { ...made, close: () => (made.close(), screen.destroy()) };
}
