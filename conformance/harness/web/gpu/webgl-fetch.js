/**
 * Fetches every texel of a WebGL texture through a shader, into one buffer that is read only when the answers are
 * needed. It needs no extension, and puts back all that it borrows.
 */

import { stateOf } from "../../../observe/web/gl/state.js";
import { resourceOf } from "../../../observe/web/resources.js";
import { TEXEL_BYTES, texelsIn } from "./read-back.js";
import { toHex } from "../steps.js";

/** @import { TextureReads } from "../profiles/engine/types.js" */

const GL = WebGL2RenderingContext;
/** Texels are laid out in rows of this many, whatever the texture's size. */
const ROW = 2048;
const ARENA_BYTES = 1 << 20;
const DIMENSIONS = {
  "2d": {
    type: "2D",
    target: GL.TEXTURE_2D,
    binding: GL.TEXTURE_BINDING_2D,
    fetch: "texelFetch(map, at.xy, level)",
  },
  array: {
    type: "2DArray",
    target: GL.TEXTURE_2D_ARRAY,
    binding: GL.TEXTURE_BINDING_2D_ARRAY,
    fetch: "texelFetch(map, at, level)",
  },
  "3d": {
    type: "3D",
    target: GL.TEXTURE_3D,
    binding: GL.TEXTURE_BINDING_3D,
    fetch: "texelFetch(map, at, level)",
  },
  cube: {
    type: "Cube",
    target: GL.TEXTURE_CUBE_MAP,
    binding: GL.TEXTURE_BINDING_CUBE_MAP,
    fetch: "textureLod(map, direction(at), float(level))",
  },
};
const SCALARS = { float: ["", "floatBitsToUint"], uint: ["u", "uvec4"], sint: ["i", "uvec4"] };
/** @type {number[]} */
const CAPABILITIES = [GL.BLEND, GL.CULL_FACE, GL.RASTERIZER_DISCARD, GL.SCISSOR_TEST];
/** @type {number[]} */
const PACK_STATE = [GL.PACK_ROW_LENGTH, GL.PACK_SKIP_PIXELS, GL.PACK_SKIP_ROWS];

const MAX_PROBES = 12;
const VERTEX_SHADER = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }`;
const PROBE_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2D map;
uniform vec3 probes[${MAX_PROBES}];
out highp uvec4 bits;
void main() {
  vec3 probe = probes[int(gl_FragCoord.x)];
  bits = uvec4(clamp(textureLod(map, probe.xy, probe.z), 0.0, 1.0) * 255.0 + 0.5);
}`;

/** By default, three vertices of it cover the viewport. @param {WebGL2RenderingContext} gl @param {string} fragmentShader */
export function linkProgram(gl, fragmentShader, vertexShader = VERTEX_SHADER) {
  const program = gl.createProgram();
  for (const [type, source] of new Map([
    [gl.VERTEX_SHADER, vertexShader],
    [gl.FRAGMENT_SHADER, fragmentShader],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

/** @param {TextureReads} reads */
function fragmentShader({ dimension, scalar }) {
  const [{ type, fetch }, [prefix, toBits]] = [DIMENSIONS[dimension], SCALARS[scalar]];
  return `#version 300 es
precision highp float;
precision highp int;
uniform highp ${prefix}sampler${type} map;
uniform ivec3 size;
uniform int level, firstRow;
out uvec4 bits;
vec3 direction(ivec3 at) {
  vec2 p = (vec2(at.xy) + 0.5) / vec2(size.xy) * 2.0 - 1.0;
  float side = at.z % 2 == 0 ? 1.0 : -1.0;
  if (at.z < 2) return vec3(side, -p.y, -side * p.x);
  return at.z < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}
void main() {
  int index = (int(gl_FragCoord.y) - firstRow) * ${ROW} + int(gl_FragCoord.x);
  ivec3 at = ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y) % size.z);
  bits = ${toBits}(${fetch});
}`;
}

/** For most of these, `getParameter` would wait for the GPU process. @param {WebGL2RenderingContext} gl @param {number} name */
function settingOf(gl, name) {
  if (CAPABILITIES.includes(name)) return gl.isEnabled(name);
  if (PACK_STATE.includes(name)) return stateOf(gl).pixelStore[name] ?? 0;
  return name === GL.COLOR_WRITEMASK ? stateOf(gl).colorMask : gl.getParameter(name);
}

/** Chromium may go on naming a deleted array or 3D texture as bound. @param {WebGLTexture | null} texture */
function unlessDeleted(texture) {
  const resource = texture && resourceOf(texture);
  return resource && resource.state !== "live" ? null : texture;
}

export class TexelFetcher {
  /** @type {Map<string, WebGLProgram>} */
  #programs = new Map();
  #rows = 0;
  #arenaBytes = 0;
  #used = 0;
  /** What the arena will hold once it is downloaded. @type {PromiseWithResolvers<Uint8Array>} */
  #contents = Promise.withResolvers();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.vertexArray = gl.createVertexArray();
    this.framebuffer = gl.createFramebuffer();
    this.copySource = gl.createFramebuffer();
    this.renderbuffer = gl.createRenderbuffer();
    this.arena = gl.createBuffer();
    this.nearest = [GL.NEAREST, GL.NEAREST_MIPMAP_NEAREST].map((minFilter) => {
      const sampler = gl.createSampler();
      gl.samplerParameteri(sampler, GL.TEXTURE_MIN_FILTER, minFilter);
      gl.samplerParameteri(sampler, GL.TEXTURE_MAG_FILTER, GL.NEAREST);
      return sampler;
    });
  }

  /**
   * Level 0 is fetched with the draw's own sampler, because a texture that is incomplete under it reads as black.
   * @param {WebGLTexture} texture @param {WebGLSampler | null} sampler @param {TextureReads} reads @param {number[][]} sizes
   * @returns {Promise<Uint8Array[]>} For each level.
   */
  fetch(texture, sampler, reads, sizes) {
    const passes = sizes.map((size, level) => ({ size, level, sampler: level ? this.nearest[1] : sampler }));
    const { dimension } = reads;
    const program = this.#program(fragmentShader(reads));
    if (dimension !== "cube") return this.#borrowing(texture, dimension, program, passes);
    // A cube map can only be sampled, and the draw's filter might blur it.
    passes.unshift({ ...passes[0], sampler: this.nearest[0] });
    return this.#borrowing(texture, dimension, program, passes).then(unblurred);
  }

  /** RGBA8 for each (u, v, level of detail). @param {WebGLTexture} texture @param {WebGLSampler | null} sampler @param {number[][]} probes */
  async sample(texture, sampler, probes) {
    const pass = { size: [probes.length, 1, 1], level: 0, sampler, probes };
    const [colors] = await this.#borrowing(texture, "2d", this.#program(PROBE_SHADER), [pass]);
    return toHex(colors.filter((_, at) => at % 4 === 0));
  }

  /** A level as RGBA8, with no sRGB decoded. @param {WebGLTexture} texture @param {number} level @param {number[]} size */
  async copy(texture, level, size) {
    return size[0] * size[1] ? toHex(await this.pixels(texture, level, size)) : "";
  }

  /** The same as bytes, and with no texture those of the canvas. @param {WebGLTexture | null} texture @param {number} level @param {number[]} size */
  pixels(texture, level, [width, height]) {
    const [{ gl }, length] = [this, 4 * width * height];
    const [framebuffer, buffer] = [GL.READ_FRAMEBUFFER_BINDING, GL.PIXEL_PACK_BUFFER_BINDING].map((name) =>
      gl.getParameter(name),
    );
    const attach = (/** @type {WebGLTexture | null} */ it) =>
      texture && gl.framebufferTexture2D(GL.READ_FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, it, level);
    const packing = [GL.PACK_ALIGNMENT, ...PACK_STATE].filter((name) => stateOf(gl).pixelStore[name]);
    for (const name of packing) gl.pixelStorei(name, name === GL.PACK_ALIGNMENT ? 4 : 0);
    gl.bindFramebuffer(GL.READ_FRAMEBUFFER, texture && this.copySource);
    gl.bindBuffer(GL.PIXEL_PACK_BUFFER, this.arena);
    attach(texture);
    const start = this.#reserve(length);
    gl.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, start);
    attach(null);
    gl.bindFramebuffer(GL.READ_FRAMEBUFFER, framebuffer);
    gl.bindBuffer(GL.PIXEL_PACK_BUFFER, buffer);
    for (const name of packing) gl.pixelStorei(name, stateOf(gl).pixelStore[name]);
    return partOf(this.#contents.promise, start, length);
  }

  /** Sends for all that was fetched so far. */
  download() {
    if (!this.#used) return;
    const [{ gl }, bytes] = [this, new Uint8Array(this.#used)];
    const before = gl.getParameter(GL.PIXEL_PACK_BUFFER_BINDING);
    gl.bindBuffer(GL.PIXEL_PACK_BUFFER, this.arena);
    gl.getBufferSubData(GL.PIXEL_PACK_BUFFER, 0, bytes);
    gl.bindBuffer(GL.PIXEL_PACK_BUFFER, before);
    this.#contents.resolve(bytes);
    [this.#contents, this.#used] = [Promise.withResolvers(), 0];
  }

  /** Gives where those bytes start in the arena, which is bound. @param {number} bytes */
  #reserve(bytes) {
    if (this.#used + bytes > this.#arenaBytes) this.download();
    if (bytes > this.#arenaBytes) {
      this.#arenaBytes = Math.max(bytes, ARENA_BYTES);
      this.gl.bufferData(GL.PIXEL_PACK_BUFFER, this.#arenaBytes, GL.STREAM_COPY);
    }
    return (this.#used += bytes) - bytes;
  }

  /** @typedef {{size: number[], level: number, sampler: WebGLSampler | null, probes?: number[][]}} Pass */

  /** @param {WebGLTexture} texture @param {TextureReads["dimension"]} dimension @param {WebGLProgram} program @param {Pass[]} passes */
  #borrowing(texture, dimension, program, passes) {
    const { gl } = this;
    const { target, binding } = DIMENSIONS[dimension];
    const unit = gl.getParameter(GL.ACTIVE_TEXTURE) - GL.TEXTURE0;
    /** @typedef {[name: number, set: (value: any) => void, value: unknown]} Setting */
    /** @type {Setting[]} */
    const settings = [
      [GL.CURRENT_PROGRAM, (it) => gl.useProgram(it === program || gl.isProgram(it) ? it : null), program],
      [GL.VERTEX_ARRAY_BINDING, (it) => gl.bindVertexArray(it), this.vertexArray],
      [GL.DRAW_FRAMEBUFFER_BINDING, (it) => gl.bindFramebuffer(GL.DRAW_FRAMEBUFFER, it), this.framebuffer],
      [GL.READ_FRAMEBUFFER_BINDING, (it) => gl.bindFramebuffer(GL.READ_FRAMEBUFFER, it), this.framebuffer],
      [GL.RENDERBUFFER_BINDING, (it) => gl.bindRenderbuffer(GL.RENDERBUFFER, it), this.renderbuffer],
      [GL.PIXEL_PACK_BUFFER_BINDING, (it) => gl.bindBuffer(GL.PIXEL_PACK_BUFFER, it), this.arena],
      [binding, (it) => gl.bindTexture(target, unlessDeleted(it)), texture],
      [GL.SAMPLER_BINDING, (it) => gl.bindSampler(unit, it), null],
      [GL.VIEWPORT, ([x, y, width, height]) => gl.viewport(x, y, width, height), [0, 0, 1, 1]],
      [GL.COLOR_WRITEMASK, ([r, g, b, a]) => gl.colorMask(r, g, b, a), [true, true, true, true]],
      ...CAPABILITIES.map(
        (name) => /** @type {Setting} */ ([name, (it) => (it ? gl.enable(name) : gl.disable(name)), false]),
      ),
      ...PACK_STATE.map((name) => /** @type {Setting} */ ([name, (it) => gl.pixelStorei(name, it), 0])),
    ];
    const before = settings.map(([name]) => settingOf(gl, name));
    const isFeedingBack =
      stateOf(gl).hasFedBack &&
      gl.getParameter(GL.TRANSFORM_FEEDBACK_ACTIVE) &&
      !gl.getParameter(GL.TRANSFORM_FEEDBACK_PAUSED);
    if (isFeedingBack) gl.pauseTransformFeedback();
    try {
      for (const [, set, value] of settings) set(value);
      return this.#draw(program, unit, passes);
    } finally {
      settings.forEach(([, set], index) => set(before[index]));
      if (isFeedingBack) gl.resumeTransformFeedback();
    }
  }

  /** @param {string} shader */
  #program(shader) {
    const program = this.#programs.get(shader) ?? linkProgram(this.gl, shader);
    this.#programs.set(shader, program);
    return program;
  }

  /** Each pass fills rows of its own, so that one read gets them all. @param {WebGLProgram} program @param {number} unit @param {Pass[]} passes */
  #draw(program, unit, passes) {
    const { gl } = this;
    const firstRows = [0];
    for (const { size } of passes)
      firstRows.push(firstRows[firstRows.length - 1] + Math.ceil(texelsIn(size) / ROW));
    const width = Math.min(ROW, Math.max(...passes.map(({ size }) => texelsIn(size))));
    const height = firstRows[passes.length];
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    if (height > this.#rows) {
      gl.renderbufferStorage(GL.RENDERBUFFER, GL.RGBA32UI, ROW, (this.#rows = height));
      gl.framebufferRenderbuffer(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.RENDERBUFFER, this.renderbuffer);
    }
    gl.uniform1i(uniform("map"), unit);
    passes.forEach(({ size, level, sampler, probes }, index) => {
      if (probes) gl.uniform3fv(uniform("probes"), probes.flat());
      gl.bindSampler(unit, sampler);
      gl.uniform3iv(uniform("size"), size);
      gl.uniform1i(uniform("level"), level);
      gl.uniform1i(uniform("firstRow"), firstRows[index]);
      gl.viewport(0, firstRows[index], width, firstRows[index + 1] - firstRows[index]);
      gl.drawArrays(GL.TRIANGLES, 0, 3);
    });
    const start = this.#reserve(width * height * TEXEL_BYTES);
    gl.readPixels(0, 0, width, height, GL.RGBA_INTEGER, GL.UNSIGNED_INT, start);
    const parts = passes.map(({ size }, index) => [
      start + firstRows[index] * width * TEXEL_BYTES,
      texelsIn(size) * TEXEL_BYTES,
    ]);
    return partsOf(this.#contents.promise, parts);
  }
}

/**
 * It has none of the engine's objects in scope, so that it keeps none alive while it waits.
 * @param {Promise<Uint8Array>} contents @param {number[][]} parts The start and the length of each.
 */
async function partsOf(contents, parts) {
  const bytes = await contents;
  return parts.map(([start, length]) => bytes.subarray(start, start + length));
}

/** @param {Promise<Uint8Array>} contents @param {number} start @param {number} length */
const partOf = async (contents, start, length) => (await contents).subarray(start, start + length);

/** @param {Uint8Array[]} images Level 0 with no filter, and then each level. */
function unblurred([unfiltered, asDrawn, ...smaller]) {
  const isBlack = new Uint32Array(asDrawn.slice().buffer).every((bits, index) => !bits || index % 4 === 3);
  return [isBlack ? asDrawn : unfiltered, ...smaller];
}
