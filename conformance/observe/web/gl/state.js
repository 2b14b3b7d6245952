// A WebGL2 context's objects and settings. Most bindings are asked of the context, which keeps them on this side.
import { emit } from "../events.js";
import { Settings } from "../hashing.js";
import { facts, factsOf, observe } from "../patch.js";
import { FACES, Owner, Resource, resourceOf } from "../resources.js";
import { converted } from "./arguments.js";

export const GL = WebGL2RenderingContext;
/** WebGL1's calls and enums are a part of WebGL2's. @type {object[]} */
export const prototypes = [GL.prototype, WebGLRenderingContext.prototype];

export class GlState {
  /** @type {Record<number, number>} */
  pixelStore = { [GL.UNPACK_ALIGNMENT]: 4 };
  settings = new Settings();
  /** @type {Set<number>} */
  enabled = new Set();
  /** By "unit,target". A deleted texture stays, so that a draw is seen to use it. @type {Map<string, Resource | undefined>} */
  textures = new Map();
  /** @type {(WebGLSampler | null)[]} */
  samplers = [];
  unit = 0;
  /** @type {{resource: Resource | undefined, range: number[]}[]} */
  uniformBuffers = [];
  /** The buffers that transform feedback is writing. @type {Resource[]} */
  feedback = [];
  hasFedBack = false;
  colorMask = [true, true, true, true];
  queries = 0;
  /** The draw buffers that blend although BLEND is not enabled for all. @type {Set<number>} */
  blending = new Set();
  /** @type {import("./passes.js").GlPass | null} */
  pass = null;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.owner = new Owner(gl);
    /** WebGL1 raises an error if it is asked for their binding before their extension is enabled. */
    this.hasVertexArrays = gl instanceof GL;
    gl.canvas.addEventListener("webglcontextlost", () => this.lose(), { once: true, capture: true });
  }

  /** A restored context has default state, and none of its old objects. */
  lose() {
    this.owner.lose();
    facts.delete(this.gl);
  }

  /** Asks for no binding that does not exist, since that would raise a GL error. @param {number} target */
  bound(target) {
    const binding = BINDINGS.get(faceOf(target) === undefined ? target : GL.TEXTURE_CUBE_MAP);
    return binding ? resourceOf(this.gl.getParameter(binding)) : undefined;
  }
}

/** @param {WebGL2RenderingContext} gl */
export const stateOf = (gl) => factsOf(gl, () => new GlState(gl));
/** @param {object} handle A texture or a sampler. */
export const parametersOf = (handle) =>
  resourceOf(handle)?.parameters ?? factsOf(handle, () => new Settings());

/** Each target, with the name under which its binding is asked for. @type {Map<number, number>} */
const BINDINGS = new Map(
  Object.entries(GL)
    .filter(([name]) =>
      /^(?!VERTEX_ATTRIB)(\w+_BUFFER_BINDING|RENDERBUFFER_BINDING|TEXTURE_BINDING_\w+)$/.test(name),
    )
    .map(([name, binding]) => [Reflect.get(GL, name.replace("_BINDING", "")), binding]),
);

/** @type {Record<number, string>} */
export const ROLES = {
  [GL.ARRAY_BUFFER]: "vertex",
  [GL.ELEMENT_ARRAY_BUFFER]: "index",
  [GL.UNIFORM_BUFFER]: "uniform",
  [GL.TEXTURE_2D]: "2d",
  [GL.TEXTURE_2D_ARRAY]: "2d-array",
  [GL.TEXTURE_CUBE_MAP]: "cube",
  [GL.TEXTURE_3D]: "3d",
};

/** @param {number} target */
export function faceOf(target) {
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X;
  return face >= 0 && face < FACES ? face : undefined;
}

/** @typedef {(state: GlState, args: any[], name: string, result: any) => void} GlObserver */

/** Nothing is observed while a context is lost. @param {GlObserver} observer @returns {import("../patch.js").Observer} */
export function withState(observer) {
  return (gl, args, result, name) => {
    if (gl.isContextLost()) return;
    const state = stateOf(gl);
    emit.called?.(state.owner);
    observer(state, converted(name, args), name, result);
  };
}

/** @param {string} names @param {GlObserver} observer */
export const on = (names, observer) =>
  prototypes.forEach((each) => observe(each, names, withState(observer)));

export function watchWebGlState() {
  // A Worker has only the second.
  for (const { prototype } of [globalThis.HTMLCanvasElement, OffscreenCanvas].filter(Boolean)) {
    observe(prototype, "getContext", (_, __, context) => {
      if (context instanceof GL) emit.opened?.("WebGL2");
      if (context instanceof WebGLRenderingContext) emit.opened?.("WebGL1");
    });
  }
  on("create(Buffer|Texture|Renderbuffer)", ({ owner }, _, name, handle) => {
    const resource = new Resource(
      /** @type {any} */ (name.replace("create", "").toLowerCase()),
      handle,
      owner,
    );
    emit.made?.(resource);
  });
  on("delete(Buffer|Texture|Renderbuffer)", ({ owner }, [handle]) => {
    if (resourceOf(handle)?.owner === owner) resourceOf(handle)?.end("deleted");
  });
  on("pixelStorei", (state, [name, value]) => {
    if (name === GL.UNPACK_ALIGNMENT ? [1, 2, 4, 8].includes(value) : value >= 0)
      state.pixelStore[name] = value;
  });
  on("enable", (state, [capability]) => state.enabled.add(capability));
  on("disable", (state, [capability]) => {
    state.enabled.delete(capability);
    if (capability === GL.BLEND) state.blending.clear();
  });
  on("activeTexture", (state, [unit]) => (state.unit = unit - GL.TEXTURE0));
  on("bindTexture", (state, [target, handle]) => {
    const texture = resourceOf(handle);
    if (texture) texture.role ||= ROLES[target] ?? "";
    state.textures.set(`${state.unit},${target}`, texture);
  });
  on("bindSampler", (state, [unit, sampler]) => (state.samplers[unit] = sampler));
  on(
    "deleteSampler",
    (state, [sampler]) => (state.samplers = state.samplers.map((it) => (it === sampler ? null : it))),
  );
  on("colorMask", (state, mask) => (state.colorMask = mask));
  on("beginTransformFeedback", (state) => (state.hasFedBack = true));
  on("beginQuery", (state) => state.queries++);
  on("endQuery", (state) => (state.queries = Math.max(0, state.queries - 1)));
  on("bindBuffer(Base|Range)", (state, [target, index, buffer, ...range]) => {
    if (target === GL.UNIFORM_BUFFER) state.uniformBuffers[index] = { resource: resourceOf(buffer), range };
  });
  on("samplerParameter[if]", (_, [sampler, name, value]) => parametersOf(sampler).set(name, Number(value)));
  on("texParameter[if]", (state, [target, name, value]) =>
    state.bound(target)?.parameters.set(name, Number(value)),
  );
  // Calls that set the same state share a key.
  on(
    "(blend|clear(Color|Depth|Stencil)|colorMask|cullFace|depth|frontFace|lineWidth|polygonOffset|sampleCoverage|scissor|stencil|viewport).*",
    (state, args, name) => state.settings.set(name.replace("Separate", ""), [name, args]),
  );
  on("vertexAttribI?\\d.*", (state, args, name) => state.settings.set(args[0], [name, args]));
}
