/** A watched WebGL2 context, and what can be read back from it. */

import { FACES, resourceOf } from "../../observe/web/resources.js";
import { parametersOf } from "../../observe/web/webgl-state.js";
import { closeContext, loseContext, openContext, restoreContext } from "./contexts.js";
import { baseSize } from "./traffic.js";
import { PixelReader } from "./webgl-pixels.js";
import { Probe } from "./webgl-probe.js";

/** @import { Observation } from "./steps.js" */

const GL = WebGL2RenderingContext;
const ANISOTROPY = 0x84fe;
const MAX_ANISOTROPY = 0x84ff;
/** @type {Record<number, string>} */
const WORDS = {
  [GL.NEAREST]: "nearest",
  [GL.LINEAR]: "linear",
  [GL.NEAREST_MIPMAP_NEAREST]: "nearest-mipmap-nearest",
  [GL.LINEAR_MIPMAP_NEAREST]: "linear-mipmap-nearest",
  [GL.NEAREST_MIPMAP_LINEAR]: "nearest-mipmap-linear",
  [GL.LINEAR_MIPMAP_LINEAR]: "linear-mipmap-linear",
  [GL.CLAMP_TO_EDGE]: "clamp-to-edge",
  [GL.REPEAT]: "repeat",
  [GL.MIRRORED_REPEAT]: "mirrored-repeat",
};
const UNPACK_STATE = [
  ...[GL.UNPACK_ROW_LENGTH, GL.UNPACK_SKIP_ROWS, GL.UNPACK_SKIP_PIXELS],
  ...[GL.UNPACK_FLIP_Y_WEBGL, GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL],
];

/** In the specification's words. @param {WebGLTexture} texture @param {WebGLSampler | null} sampler */
export function samplerState(texture, sampler) {
  const state = parametersOf(sampler ?? texture).numbers;
  const maxLevel = resourceOf(texture)?.parameters.numbers[GL.TEXTURE_MAX_LEVEL] ?? 1;
  const reachesLevels = Math.min(state[GL.TEXTURE_MAX_LOD] ?? 1, maxLevel) >= 0.5;
  const minFilter = WORDS[state[GL.TEXTURE_MIN_FILTER] ?? GL.NEAREST_MIPMAP_LINEAR] ?? "other";
  return {
    filter: WORDS[state[GL.TEXTURE_MAG_FILTER] ?? GL.LINEAR],
    minFilter: reachesLevels ? minFilter : minFilter.split("-")[0],
    wrap: [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R].map(
      (name) => WORDS[state[name] ?? GL.REPEAT],
    ),
  };
}

export class WebGLGpu {
  handle = openContext();
  #pixels = new PixelReader(this.handle);
  /** @type {Probe | undefined} */
  #probe;
  /** @type {WebGLFramebuffer | undefined} */
  #framebuffer;
  #maxAnisotropy;

  static async open() {
    return new WebGLGpu();
  }

  constructor() {
    // Asked of another context, so that a backend which forgets to enable the extension is not covered for.
    const other = openContext();
    this.#maxAnisotropy = other.getExtension("EXT_texture_filter_anisotropic")
      ? other.getParameter(MAX_ANISOTROPY)
      : 1;
    closeContext(other);
  }

  /** Forgets what an earlier program left behind. */
  reset() {
    // Some engines lose their context when they are destroyed.
    if (this.handle.isContextLost()) {
      this.handle = openContext();
      this.#pixels = new PixelReader(this.handle);
      this.#probe = this.#framebuffer = undefined;
    }
    const gl = this.handle;
    while (gl.getError());
    for (const name of UNPACK_STATE) gl.pixelStorei(name, 0);
  }

  async lose() {
    this.#pixels.flush();
    await loseContext(this.handle);
    await restoreContext(this.handle);
    this.#pixels = new PixelReader(this.handle);
    this.#probe = this.#framebuffer = undefined;
    while (this.handle.getError());
  }

  /** @param {Observation} seen */
  end(seen) {
    const error = this.handle.getError();
    if (error) seen.error ??= `GL error 0x${error.toString(16)}`;
  }

  async flush() {
    this.#pixels.flush();
    if (this.handle.isContextLost()) throw new Error("the WebGL context was lost");
  }

  /**
   * @param {{texture: WebGLTexture, sampler?: WebGLSampler | null}} use
   * @param {number[][] | undefined} probes
   * @param {Observation} seen
   */
  inspect({ texture, sampler = null }, probes, seen) {
    const [own, state] = [resourceOf(texture), parametersOf(sampler ?? texture).numbers];
    const { wrap, ...filters } = samplerState(texture, sampler);
    Object.assign(seen, filters, { wrap: wrap.slice(0, 2) });
    seen.anisotropy = state[ANISOTROPY] ?? 1;
    seen.maxAnisotropy = this.#maxAnisotropy;
    seen.srgb = own?.images.get(0)?.format === GL.SRGB8_ALPHA8;
    /** @type {number[][]} */
    const sizes = [];
    if (own?.role === "2d")
      own.images.forEach(({ width, height }, key) => (sizes[key / FACES] = [width, height]));
    // Left-over levels that no draw can reach are no part of the storage.
    const chain = sizes.slice(0, Math.floor(Math.log2(Math.max(...(sizes[0] ?? [1])))) + 1);
    seen.sizes = seen.minFilter.includes("mipmap") ? chain : chain.slice(0, own?.freshLevels);
    seen.texels = [];
    seen.sizes.forEach((/** @type {number[]} */ size, /** @type {number} */ level) =>
      this.#readLevel(texture, level, size, (hex) => (seen.texels[level] = hex)),
    );
    if (probes) {
      const probe = (this.#probe ??= new Probe(this.handle));
      probe.draw(texture, sampler, probes);
      this.#read(
        probe.framebuffer,
        [probes.length, 1],
        () => {},
        (hex) => (seen.samples = hex),
      );
    }
  }

  /**
   * @param {WebGLTexture[]} textures
   * @param {Observation} seen
   */
  readPictures(textures, seen) {
    seen.pictures = [];
    textures.forEach((texture, index) =>
      this.#readLevel(texture, 0, baseSize(resourceOf(texture)), (hex) => (seen.pictures[index] = hex)),
    );
  }

  /**
   * @param {WebGLTexture} texture
   * @param {number} level
   * @param {number[]} size
   * @param {(hex: string) => void} deliver
   */
  #readLevel(texture, level, size, deliver) {
    const gl = this.handle;
    const attach = (/** @type {boolean} */ isAttached) =>
      gl.framebufferTexture2D(
        gl.READ_FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0,
        gl.TEXTURE_2D,
        isAttached ? texture : null,
        level,
      );
    this.#read((this.#framebuffer ??= gl.createFramebuffer()), size, attach, deliver);
  }

  /**
   * @param {WebGLFramebuffer} framebuffer
   * @param {number[]} size
   * @param {(isAttached: boolean) => void} attach
   * @param {(hex: string) => void} deliver
   */
  #read(framebuffer, size, attach, deliver) {
    const gl = this.handle;
    const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    attach(true);
    this.#pixels.read(size, deliver);
    attach(false);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
  }
}
