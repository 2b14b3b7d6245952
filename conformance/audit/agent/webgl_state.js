// What the audit knows of a WebGL2 context's objects. Bindings are asked of the context, which keeps them on this side.
import { Settings } from "./hashing.js";
import { observe } from "./hooks.js";
import { progress, Resource } from "./resources.js";

export const GL = WebGL2RenderingContext;

export class GlResource extends Resource {
  /** The size and format of each level of a texture, by `levelKey`. @type {Map<number, number[]>} */
  images = new Map();
  immutable = false;
  parameters = new Settings();
}

/** @typedef {{resource: GlResource, level: number, layer: number}} Attachment */

export class GlState {
  /** @type {Record<number, number>} */
  pixelStore = { [GL.UNPACK_ALIGNMENT]: 4 };
  settings = new Settings();
  /** @type {Set<number>} */
  enabled = new Set();
  /** By "unit,target". @type {Map<string, GlResource | undefined>} */
  textures = new Map();
  /** @type {(WebGLSampler | null)[]} */
  samplers = [];
  unit = 0;
  /** @type {({buffer: GlResource | undefined, range: number[]} | undefined)[]} */
  uniformBuffers = [];
  /** The buffers that transform feedback is writing. @type {GlResource[]} */
  feedback = [];
  queries = 0;
  /** @type {import("./webgl_passes.js").GlPass | null} */
  pass = null;
}

/** @type {WeakMap<object, any>} */
const glRecords = new WeakMap();

/** @template T @param {object} handle @param {() => T} make @returns {T} */
export function recordOf(handle, make) {
  if (!glRecords.has(handle)) glRecords.set(handle, make());
  return glRecords.get(handle);
}

/** @param {WebGL2RenderingContext} gl */
export function stateOf(gl) {
  return recordOf(gl, () => {
    // A restored context has default state, and none of its old objects.
    gl.canvas.addEventListener("webglcontextlost", () => glRecords.delete(gl), { once: true, capture: true });
    return new GlState();
  });
}

/** @param {object | null} handle A buffer, texture or renderbuffer. @returns {GlResource | undefined} */
export function glResource(handle) {
  if (!handle) return undefined;
  return (
    glRecords.get(handle) ??
    recordOf(handle, () => new GlResource(handle instanceof WebGLBuffer ? "buffer" : "texture", handle))
  );
}

/** @type {Map<number, number>} */
const BINDINGS = new Map([
  [GL.ARRAY_BUFFER, GL.ARRAY_BUFFER_BINDING],
  [GL.ELEMENT_ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER_BINDING],
  [GL.UNIFORM_BUFFER, GL.UNIFORM_BUFFER_BINDING],
  [GL.COPY_READ_BUFFER, GL.COPY_READ_BUFFER_BINDING],
  [GL.COPY_WRITE_BUFFER, GL.COPY_WRITE_BUFFER_BINDING],
  [GL.PIXEL_PACK_BUFFER, GL.PIXEL_PACK_BUFFER_BINDING],
  [GL.PIXEL_UNPACK_BUFFER, GL.PIXEL_UNPACK_BUFFER_BINDING],
  [GL.TRANSFORM_FEEDBACK_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER_BINDING],
  [GL.TEXTURE_2D, GL.TEXTURE_BINDING_2D],
  [GL.TEXTURE_3D, GL.TEXTURE_BINDING_3D],
  [GL.TEXTURE_2D_ARRAY, GL.TEXTURE_BINDING_2D_ARRAY],
  [GL.TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP],
  [GL.RENDERBUFFER, GL.RENDERBUFFER_BINDING],
]);

/** @param {number} target */
function faceOf(target) {
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X;
  return face >= 0 && face < 6 ? face : undefined;
}

/** @param {number} target @param {number} level */
export function levelKey(target, level) {
  return level * 6 + (faceOf(target) ?? 0);
}

/** Asks for no binding that does not exist, since that would raise a GL error. @param {WebGL2RenderingContext} gl @param {number} target */
export function bound(gl, target) {
  const binding = BINDINGS.get(faceOf(target) === undefined ? target : GL.TEXTURE_CUBE_MAP);
  return binding ? glResource(gl.getParameter(binding)) : undefined;
}

export function watchWebGlState() {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    observe(prototype, "getContext", (_, __, context) => {
      if (context instanceof GL) progress.apis.add("WebGL2");
      if (context instanceof WebGLRenderingContext) progress.apis.add("WebGL1");
    });
  }
  /** @param {string} name @param {(state: GlState, ...args: any[]) => unknown} note */
  const on = (name, note) =>
    observe(GL.prototype, name, (gl, args) => gl.isContextLost() || note(stateOf(gl), ...args));
  on("pixelStorei", (state, name, value) => {
    if (name === GL.UNPACK_ALIGNMENT ? [1, 2, 4, 8].includes(value) : value >= 0)
      state.pixelStore[name] = Number(value);
  });
  on("enable", (state, capability) => state.enabled.add(capability));
  on("disable", (state, capability) => state.enabled.delete(capability));
  on("activeTexture", (state, unit) => (state.unit = unit - GL.TEXTURE0));
  on("bindTexture", (state, target, texture) =>
    state.textures.set(`${state.unit},${target}`, glResource(texture)),
  );
  on("bindSampler", (state, unit, sampler) => (state.samplers[unit] = sampler));
  on("beginQuery", (state) => state.queries++);
  on("endQuery", (state) => (state.queries = Math.max(0, state.queries - 1)));
  for (const name of ["bindBufferBase", "bindBufferRange"]) {
    on(name, (state, target, index, buffer, ...range) => {
      if (target === GL.UNIFORM_BUFFER) state.uniformBuffers[index] = { buffer: glResource(buffer), range };
    });
  }
  for (const name of ["deleteBuffer", "deleteTexture"])
    on(name, (_, handle) => glResource(handle)?.release());
  for (const suffix of ["i", "f"]) {
    on(`samplerParameter${suffix}`, (_, sampler, name, value) =>
      recordOf(sampler, () => new Settings()).set(name, value),
    );
    observe(GL.prototype, `texParameter${suffix}`, (gl, [target, name, value]) =>
      bound(gl, target)?.parameters.set(name, value),
    );
  }
  const setters =
    /^(blend|clear(Color|Depth|Stencil)|colorMask|cullFace|depth|frontFace|lineWidth|polygonOffset|sampleCoverage|scissor|stencil|viewport|vertexAttribI?\d)/;
  for (const name of Object.keys(GL.prototype).filter((key) => setters.test(key))) {
    // Calls that set the same state share a key.
    const key = name.replace(/Separate$/, "");
    const isAttribute = name.startsWith("vertexAttrib");
    on(name, (state, ...args) => state.settings.set(isAttribute ? args[0] : key, [name, args]));
  }
}
