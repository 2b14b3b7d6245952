// What a WebGPU pipeline can write, and whether its result depends on what its target held.
import { facts } from "../patch.js";

/** @typedef {{readOnly: Set<string>, accumulates: boolean, layouts: {stride: number, isInstanced: boolean}[]}} Pipeline */

const WGSL_BINDING = /((?:@\w+\s*\([^()]*\)\s*)*)\bvar\s*(<[^>]*>)?\s*[^\s:;=]+\s*:\s*(\w+)/g;

/** The "group,binding" of all that the shaders plainly cannot write. @param {string} code */
function readOnlyBindings(code) {
  const [readOnly, writable] = [new Set(), new Set()];
  for (const [, attributes, space, type] of code
    .replace(/\/\/.*|\/\*[^]*?\*\//g, " ")
    .matchAll(WGSL_BINDING)) {
    const writes = space ? space.includes("read_write") : type.startsWith("texture_storage");
    const numbers = ["group", "binding"].map(
      (name) => attributes.match(`@${name}\\s*\\(\\s*(\\d+)\\s*\\)`)?.[1],
    );
    if (numbers.includes(undefined) && writes) return new Set();
    (!writes && (space || type.startsWith("texture_")) ? readOnly : writable).add(numbers.join());
  }
  return new Set([...readOnly].filter((key) => !writable.has(key)));
}

/** @param {any} descriptor @returns {Pipeline} */
export function describePipeline({ vertex, fragment, compute, depthStencil }) {
  const modules = new Set([vertex, fragment, compute].filter(Boolean).map((stage) => stage.module));
  const blends = [...(fragment?.targets ?? [])].some((target) => target?.blend);
  return {
    readOnly: readOnlyBindings([...modules].map((module) => facts.get(module)).join("\n")),
    accumulates: blends || Boolean(depthStencil?.format.includes("stencil")),
    layouts: [...(vertex?.buffers ?? [])].map((layout) => ({
      stride: layout?.arrayStride ?? 0,
      isInstanced: layout?.stepMode === "instance",
    })),
  };
}
