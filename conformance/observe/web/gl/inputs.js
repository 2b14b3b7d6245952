// What a WebGL2 draw reads: its program, uniforms, vertex array, buffers and textures.
import { emit } from "../events.js";
import { mix, Settings } from "../hashing.js";
import { facts, factsOf, patch } from "../patch.js";
import { GL, on, parametersOf, prototypes } from "./state.js";
/** @import { Binding } from "../events.js" */
/** @import { GlState } from "./state.js" */

/** @typedef {{resource: Binding["resource"], offset: number, stride: number}} Pointer */

/** The bytes of one component. Any other type packs a whole attribute into four. @type {Record<number, number>} */
const COMPONENT_BYTES = {
  [GL.BYTE]: 1,
  [GL.UNSIGNED_BYTE]: 1,
  [GL.SHORT]: 2,
  [GL.UNSIGNED_SHORT]: 2,
  [GL.HALF_FLOAT]: 2,
  [GL.INT]: 4,
  [GL.UNSIGNED_INT]: 4,
  [GL.FLOAT]: 4,
};

/** The texture target that each type of sampler reads. @type {Map<number, number>} */
const SAMPLER_TARGETS = new Map(
  Object.entries(GL).flatMap(([name, type]) => {
    const kind = name.match(/SAMPLER_(2D_ARRAY|2D|3D|CUBE)/)?.[1];
    return kind ? [[type, Reflect.get(GL, `TEXTURE_${kind === "CUBE" ? "CUBE_MAP" : kind}`)]] : [];
  }),
);

class GlProgram {
  uniforms = new Settings();
  /** Asked of the context when first needed. @type {ReturnType<typeof layoutOf> | null} */
  layout = null;
  /** The value of each integer uniform, which for a sampler is its texture unit. @type {Map<string, number>} */
  integers = new Map();
}

/** @param {WebGLProgram} program */
const programOf = (program) => factsOf(program, () => new GlProgram());
/** @param {GlState} state @returns {{settings: Settings, buffers: Pointer[], enabled: boolean[]}} */
const vertexArrayOf = (state) =>
  factsOf((state.hasVertexArrays && state.gl.getParameter(GL.VERTEX_ARRAY_BINDING)) || state, () => ({
    settings: new Settings(),
    buffers: [],
    enabled: [],
  }));
/** @param {string} name A uniform's, with or without an index. @param {number} step */
const elementName = (name, step) =>
  name.replace(/(?:\[(\d+)\])?$/, (_, index = 0) => `[${Number(index) + step}]`);

/** @param {WebGL2RenderingContext} gl @param {WebGLProgram} program */
function layoutOf(gl, program) {
  const samplers = [];
  for (let index = 0; index < gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS); index++) {
    const { name, size, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
    for (let step = 0; SAMPLER_TARGETS.has(type) && step < size; step++)
      samplers.push({ name: elementName(name, step), type });
  }
  const blocks = Array.from(
    { length: gl instanceof GL ? gl.getProgramParameter(program, GL.ACTIVE_UNIFORM_BLOCKS) : 0 },
    (_, index) => gl.getActiveUniformBlockParameter(program, index, GL.UNIFORM_BLOCK_BINDING),
  );
  return { samplers, blocks };
}

/**
 * What is bound, and a hash of all else that a draw reads.
 * @param {GlState} state @param {number} [indexOffset] In bytes, for a draw that has indices.
 * @param {number} [firstVertex]
 * @returns {{bindings: Binding[], hash: number}}
 */
export function drawInputs(state, indexOffset, firstVertex = 0) {
  const [{ gl }, vertexArray] = [state, vertexArrayOf(state)];
  const handle = gl.getParameter(GL.CURRENT_PROGRAM);
  // Asking about a deleted program can raise a GL error.
  if (!handle || !(programOf(handle).layout || gl.isProgram(handle)))
    return { bindings: [], hash: Math.random() };
  const program = programOf(handle);
  program.layout ??= layoutOf(gl, handle);
  const textures = program.layout.samplers.map((uniform) => {
    const unit = program.integers.get(uniform.name) ?? 0;
    const resource = state.textures.get(`${unit},${SAMPLER_TARGETS.get(uniform.type)}`);
    return { resource, sampler: state.samplers[unit], uniform };
  });
  const blocks = program.layout.blocks.map((binding) => state.uniformBuffers[binding] ?? {});
  const uniforms = blocks.map(({ resource, range }) => ({
    resource,
    role: "uniform",
    offset: range?.[0],
    size: range?.[1],
  }));
  const vertices = vertexArray.buffers.flatMap(({ resource, offset, stride }, index) => {
    if (!vertexArray.enabled[index]) return { resource, offset };
    const isInstanced = vertexArray.settings.numbers[`divisor${index}`] > 0;
    return { resource, offset: offset + (isInstanced ? 0 : firstVertex * stride), role: "vertex" };
  });
  const role = indexOffset === undefined ? undefined : "index";
  const indices = { resource: state.bound(GL.ELEMENT_ARRAY_BUFFER), role, offset: indexOffset };
  return {
    bindings: [...textures, ...vertices, indices, ...uniforms],
    hash: mix(program.uniforms.hash, [
      [handle, vertexArray.settings.hash, blocks.map(({ range }) => range)],
      textures.map(({ resource, sampler }) => [
        resource?.parameters.hash,
        sampler && parametersOf(sampler).hash,
      ]),
    ]),
  };
}

/** @param {GlState} state @param {any[]} args @param {string} name */
function noteUniform({ owner }, args, name) {
  const [location, isMatrix] = [facts.get(args[0]), name.includes("Matrix")];
  let values = args.slice(1);
  if (name.endsWith("v")) {
    const [data, offset = 0, length] = isMatrix ? args.slice(2) : values;
    values = offset || length ? data.slice(offset, length ? offset + length : undefined) : data;
  }
  emit.uniformsSet?.(owner, location ? values.length * 4 : 0, /^uniform\df/.test(name) ? values : undefined);
  if (!location) return;
  emit.uniformSet?.({ program: location.program.integers, name: location.name, call: name }, values);
  location.program.uniforms.set(location.name, [values, isMatrix && args[1]]);
  if (name.startsWith("uniform1i"))
    values.forEach((unit, step) => location.program.integers.set(elementName(location.name, step), unit | 0));
}

/** @param {GlState} state @param {any[]} args */
export function noteDivisor(state, [index, divisor]) {
  vertexArrayOf(state).settings.set(`divisor${index}`, divisor);
}

export function watchWebGlInputs() {
  on("getUniformLocation", (_, [program, name], __, location) => {
    if (location) facts.set(location, { program: programOf(program), name });
  });
  on("uniform(\\d|Matrix).*", noteUniform);
  // Any iterable will do for the values. Some can be read only once, and the observer needs them too.
  for (const prototype of prototypes) {
    patch(prototype, "uniform.*v", (original, gl, args, name) => {
      const at = name.includes("Matrix") ? 2 : 1;
      const isPlain = Array.isArray(args[at]) || ArrayBuffer.isView(args[at]) || !args[at]?.[Symbol.iterator];
      return original.apply(
        gl,
        isPlain || typeof args[at] === "string" ? args : args.with(at, [...args[at]]),
      );
    });
  }
  on("uniformBlockBinding", (_, [program, index, binding]) => {
    const { layout } = programOf(program);
    if (layout && index < layout.blocks.length) layout.blocks[index] = binding;
  });
  on("vertexAttribDivisor", noteDivisor);
  on("linkProgram", (_, [program]) =>
    Object.assign(programOf(program), new GlProgram()).uniforms.set("", Math.random()),
  );
  for (const [names, key] of [
    ["vertexAttribI?Pointer", "pointer"],
    ["(en|dis)ableVertexAttribArray", "enabled"],
  ]) {
    on(names, (state, args, name) => {
      const { settings, buffers, enabled } = vertexArrayOf(state);
      settings.set(key + args[0], [name, args]);
      if (!(args[0] < 64)) return;
      if (key === "pointer") {
        const [, size, type] = args;
        const stride = args.at(-2) || (type in COMPONENT_BYTES ? size * COMPONENT_BYTES[type] : 4);
        buffers[args[0]] = { resource: state.bound(GL.ARRAY_BUFFER), offset: args.at(-1), stride };
      }
      if (key === "enabled") enabled[args[0]] = name.startsWith("enable");
    });
  }
}
