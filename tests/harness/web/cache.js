// A target with only the least members of `cache`. It uploads at each use, and on WebGL draws and returns nothing.
import { fault, linkProgram, readFault, GL_WORDS, gpuSampler } from "./common.js";

export const lacks = { "regional-updates": "uploads whole textures", "generated-mips": "has one level" };

export class Texture {
  version = 0;
  listeners = new Set();
  constructor(source) {
    this.source = source;
  }
  get byteLength() {
    return 4 * this.source.width * this.source.height;
  }
  markDirty() {
    this.version++;
  }
  dispose() {
    this.isDisposed = true;
    for (const listener of this.listeners) listener(this);
  }
}

function renderer(gpu, upload, free) {
  const storage = new Map();
  const drop = (texture) => {
    if (storage.has(texture)) free(storage.get(texture));
    storage.delete(texture);
  };
  const onDispose = (texture) => fault === "dispose frees nothing" || drop(texture);
  return {
    use(texture) {
      if (texture.isDisposed) throw new Error("a disposed texture was used");
      if (!texture.source.data) return { skipped: "no data yet" };
      texture.listeners.add(onDispose);
      drop(texture);
      const [made, bound] = upload(gpu, texture.source);
      storage.set(texture, made);
      return bound;
    },
    restore(restored) {
      gpu = restored;
      storage.clear();
    },
    dispose: () => [...storage.keys()].forEach(onDispose),
  };
}

export async function createWebGLRenderer(gl) {
  await readFault();
  let program;
  gl.canvas.addEventListener("webglcontextlost", () => (program = undefined));
  function upload(gl, { width, height, data, colorSpace, filter, minFilter, wrap }) {
    program ??= linkProgram(gl);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    const format = colorSpace === "srgb" ? gl.SRGB8_ALPHA8 : gl.RGBA8;
    gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
    const state = { MAG_FILTER: filter, MIN_FILTER: minFilter, WRAP_S: wrap, WRAP_T: wrap };
    for (const [name, word] of Object.entries(state))
      gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], GL_WORDS[word]);
    gl.useProgram(program);
    gl.drawArrays(gl.POINTS, 0, 1);
    return [texture];
  }
  return renderer(gl, upload, (texture) => gl.deleteTexture(texture));
}

export async function createWebGPURenderer(device) {
  await readFault();
  function upload(device, source) {
    const { width, height, data, colorSpace } = source;
    const texture = device.createTexture({
      size: [width, height],
      format: colorSpace === "srgb" ? "rgba8unorm-srgb" : "rgba8unorm",
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    device.queue.writeTexture({ texture }, data, { bytesPerRow: 4 * width }, [width, height]);
    return [texture, { texture, sampler: gpuSampler(device, source) }];
  }
  return renderer(device, upload, (texture) => texture.destroy());
}
