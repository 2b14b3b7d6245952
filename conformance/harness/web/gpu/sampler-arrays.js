/** WebGL calls a whole array of samplers active, so the shader's source says which of its elements can be read. */

import { observe } from "../../../observe/web/patch.js";

const NOT_A_USE = /\/\/.*|\/\*[^]*?\*\/|\buniform\b[^;]*;/g;

/** @type {WeakMap<WebGLProgram, {source: string, answers: Map<string, boolean>}>} */
const programs = new WeakMap();

/** A shader may be detached once it is linked, so its source is read then. */
export function watchShaderSources() {
  observe(WebGL2RenderingContext.prototype, "linkProgram", (gl, [program]) => {
    const shaders = /** @type {WebGLShader[]} */ (gl.getAttachedShaders(program) ?? []);
    const source = shaders.map((shader) => gl.getShaderSource(shader)).join("\n");
    programs.set(program, { source, answers: new Map() });
  });
}

/** False for an element that the current program indexes only with other numbers. @param {any} gl @param {string} uniform */
export function mayBeSampled(gl, uniform) {
  const program = programs.get(gl.getParameter(gl.CURRENT_PROGRAM));
  if (!program) return true;
  if (!program.answers.has(uniform)) program.answers.set(uniform, isIndexed(uniform, program.source));
  return program.answers.get(uniform);
}

/** @param {string} uniform @param {string} source */
function isIndexed(uniform, source) {
  const [, name, element] = uniform.match(/(\w+)\[(\d+)\]$/) ?? [];
  const use = new RegExp(String.raw`\b${name}\b(?:\s*\[\s*(0|[1-9]\d*)\s*\])?`, "g");
  const indices = [...source.replace(NOT_A_USE, " ").matchAll(use)].map(([, index]) => index);
  return !indices.length || indices.some((index) => index === undefined || index === element);
}
