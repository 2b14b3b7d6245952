// Everything that a WebGL2 draw depends on, as one hash.
import { mix, Settings } from "./hashing.js";
import { observe } from "./hooks.js";
import { countActivity } from "./ledger.js";
import { bound, GL, recordOf, stateOf } from "./webgl_state.js";
/** @import { GlResource } from "./webgl_state.js" */

/** The texture target that each type of sampler reads. @type {Map<number, number>} */
const SAMPLER_TARGETS = new Map(
  Object.entries(GL).flatMap(([name, type]) => {
    const kind = name.match(/SAMPLER_(2D_ARRAY|2D|3D|CUBE)/)?.[1];
    return kind ? [[type, Reflect.get(GL, `TEXTURE_${kind === "CUBE" ? "CUBE_MAP" : kind}`)]] : [];
  }),
);

class GlProgram {
  uniforms = new Settings();
  /** Asked of the context when first needed. @type {{samplers: [string, number][], blocks: number[]} | null} */
  layout = null;
  /** The value of each integer uniform, which for a sampler is its texture unit. @type {Map<string, number>} */
  integers = new Map();
}

class GlVertexArray {
  settings = new Settings();
  /** @type {(GlResource | undefined)[]} */
  buffers = [];
}

/** @type {WeakMap<WebGLUniformLocation, {program: WebGLProgram, name: string}>} */
const uniformLocations = new WeakMap();
/** @param {WebGLProgram} program */
const programOf = (program) => recordOf(program, () => new GlProgram());
/** @param {WebGL2RenderingContext} gl */
const vertexArrayOf = (gl) =>
  recordOf(gl.getParameter(GL.VERTEX_ARRAY_BINDING) ?? stateOf(gl), () => new GlVertexArray());
/** @param {string} name A uniform's, with or without an index. @param {number} step */
const elementName = (name, step) =>
  name.replace(/(?:\[(\d+)\])?$/, (_, index = 0) => `[${Number(index) + step}]`);

/** @param {WebGL2RenderingContext} gl @param {WebGLProgram} program */
function layoutOf(gl, program) {
  /** @type {[string, number][]} */
  const samplers = [];
  for (let index = 0; index < gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS); index++) {
    const { name, size, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
    const target = SAMPLER_TARGETS.get(type);
    for (let step = 0; target && step < size; step++) samplers.push([elementName(name, step), target]);
  }
  const blocks = Array.from(
    { length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORM_BLOCKS) },
    (_, index) => gl.getActiveUniformBlockParameter(program, index, GL.UNIFORM_BLOCK_BINDING),
  );
  return { samplers, blocks };
}

/** @param {WebGL2RenderingContext} gl @param {number} hash */
export function mixDrawInputs(gl, hash) {
  const [state, handle, vertexArray] = [stateOf(gl), gl.getParameter(GL.CURRENT_PROGRAM), vertexArrayOf(gl)];
  // Asking about a deleted program can raise a GL error.
  if (!handle || !(programOf(handle).layout || gl.isProgram(handle))) return mix(hash, Math.random());
  const program = programOf(handle);
  program.layout ??= layoutOf(gl, handle);
  const textures = program.layout.samplers.map(([name, target]) => {
    const unit = program.integers.get(name) ?? 0;
    const [texture, sampler] = [state.textures.get(`${unit},${target}`), state.samplers[unit]];
    return [
      texture?.version,
      texture?.parameters.hash,
      sampler && recordOf(sampler, () => new Settings()).hash,
    ];
  });
  const blocks = program.layout.blocks.map((binding) => state.uniformBuffers[binding]);
  const buffers = [
    ...vertexArray.buffers,
    bound(gl, GL.ELEMENT_ARRAY_BUFFER),
    ...blocks.map((block) => block?.buffer),
  ];
  return mix(hash, [
    [handle, program.uniforms.hash, vertexArray.settings.hash, textures],
    [buffers.map((buffer) => buffer?.version), blocks.map((block) => block?.range)],
  ]);
}

/** @param {string} name @param {any[]} args */
function noteUniform(name, args) {
  const location = uniformLocations.get(args[0]);
  if (!location) return;
  let values = args.slice(1);
  if (name.endsWith("v")) {
    const [data, offset = 0, length] = name.includes("Matrix") ? args.slice(2) : values;
    values = offset || length ? data.slice(offset, length ? offset + length : undefined) : data;
  }
  countActivity("uniform_bytes", values.length * 4);
  const program = programOf(location.program);
  program.uniforms.set(location.name, [values, name.includes("Matrix") && args[1]]);
  if (name.startsWith("uniform1i"))
    values.forEach((unit, step) => program.integers.set(elementName(location.name, step), unit));
}

export function watchWebGlInputs() {
  observe(GL.prototype, "getUniformLocation", (_, [program, name], location) => {
    if (location) uniformLocations.set(location, { program, name });
  });
  for (const name of Object.keys(GL.prototype).filter((key) => /^uniform(\d|Matrix)/.test(key))) {
    observe(GL.prototype, name, (_, args) => noteUniform(name, args));
  }
  observe(GL.prototype, "uniformBlockBinding", (_, [program, index, binding]) => {
    const { layout } = programOf(program);
    if (layout && index < layout.blocks.length) layout.blocks[index] = binding;
  });
  observe(GL.prototype, "linkProgram", (_, [program]) => {
    Object.assign(programOf(program), new GlProgram()).uniforms.set("", Math.random());
  });
  for (const [name, key] of [
    ["vertexAttribPointer", "pointer"],
    ["vertexAttribIPointer", "pointer"],
    ["vertexAttribDivisor", "divisor"],
    ["enableVertexAttribArray", "enabled"],
    ["disableVertexAttribArray", "enabled"],
  ]) {
    observe(GL.prototype, name, (gl, args) => {
      const vertexArray = vertexArrayOf(gl);
      vertexArray.settings.set(key + args[0], [name, args]);
      if (key === "pointer" && args[0] < 64) vertexArray.buffers[args[0]] = bound(gl, GL.ARRAY_BUFFER);
    });
  }
}
