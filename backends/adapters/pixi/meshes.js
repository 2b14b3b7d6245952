// The meshes that the engine draws with: one that only binds a resource, and one that copies a texture.

import * as PIXI from "pixi.js";

import { viewOf } from "./sources.js";

/** @typedef {PIXI.Mesh<PIXI.Geometry, PIXI.Shader>} Mesh */
/** @typedef {{declared?: string, color: string}} Fragment */

/** For each view: GLSL's sampler, and a place in it. */
const SAMPLERS = {
  "2d": ["sampler2D", "vec2(0)"],
  "2d-array": ["sampler2DArray", "vec3(0)"],
  cube: ["samplerCube", "vec3(1)"],
  "3d": ["sampler3D", "vec3(0)"],
};
const WHITE = { color: "vec4(1.)" };

/** @param {PIXI.TextureSource} source */
export function textureMesh(source) {
  const view = /** @type {keyof typeof SAMPLERS} */ (viewOf(source));
  const [sampler, place] = SAMPLERS[view];
  const prefix = source.format.endsWith("uint") ? "u" : source.format.endsWith("sint") ? "i" : "";
  const glsl = { declared: `uniform ${prefix}${sampler} map;`, color: `vec4(texture(map, ${place}))` };
  const declared = `
    @group(0) @binding(0) var map: texture_${view.replace("-", "_")}<${prefix || "f"}32>;
    @group(0) @binding(1) var style: sampler;`;
  const wgsl = { declared, color: "vec4f(f32(textureDimensions(map).x))" };
  return mesh(unseen(), glsl, wgsl, { map: source, style: source.style });
}

/**
 * @param {PIXI.Buffer} buffer
 * @param {import("gpuconform").BufferDescription["role"]} role
 */
export function bufferMesh(buffer, role) {
  if (role === "vertex") return mesh(unseen(buffer), WHITE, WHITE);
  if (role === "index") return mesh(unseen(undefined, buffer), WHITE, WHITE);
  if (role === "storage") {
    const declared = "@group(0) @binding(0) var<storage, read> words: array<u32>;";
    return mesh(unseen(), WHITE, { declared, color: "vec4f(f32(words[0]))" }, { words: buffer });
  }
  const glsl = { declared: "uniform Block { vec4 first; };", color: "first" };
  const wgsl = { declared: "@group(0) @binding(0) var<uniform> Block: vec4f;", color: "Block" };
  return mesh(unseen(), glsl, wgsl, { Block: new PIXI.BufferResource({ buffer }) });
}

/** It covers its target with `shader.resources.map`, texel for texel. */
export function copyMesh() {
  const geometry = new PIXI.Geometry({
    attributes: { corner: { buffer: [-1, -1, 3, -1, -1, 3], format: "float32x2" } },
  });
  const glsl = { declared: "uniform sampler2D map;", color: "texelFetch(map, ivec2(gl_FragCoord), 0)" };
  const declared = "@group(0) @binding(0) var map: texture_2d<f32>;";
  const wgsl = { declared, color: "textureLoad(map, vec2i(at.xy), 0)" };
  return mesh(geometry, glsl, wgsl, { map: PIXI.Texture.EMPTY.source });
}

/** The geometry takes its buffers with it. @param {Mesh} mesh */
export function destroyMesh(mesh) {
  const { geometry, shader } = mesh;
  mesh.destroy();
  shader?.destroy();
  geometry.destroy(true);
}

/**
 * With no instances, a buffer of any length is long enough, and a software driver compiles no sampler.
 * @param {PIXI.Buffer | number[]} buffer
 * @param {PIXI.Buffer} [indexBuffer]
 */
function unseen(buffer = [0], indexBuffer = undefined) {
  const corner = { buffer, format: /** @type {const} */ ("unorm8x4"), instance: true };
  return new PIXI.Geometry({ attributes: { corner }, indexBuffer, instanceCount: 0 });
}

/**
 * @param {PIXI.Geometry} geometry
 * @param {Fragment} glsl
 * @param {Fragment} wgsl
 * @param {Record<string, unknown>} resources
 * @returns {Mesh}
 */
function mesh(geometry, glsl, wgsl, resources = {}) {
  const vertex = `#version 300 es
    in vec2 corner;
    void main() { gl_Position = vec4(corner, 0, 1); }`;
  const fragment = `#version 300 es
    ${glsl.declared ?? ""}
    out vec4 shown;
    void main() { shown = ${glsl.color}; }`;
  // An older pixi finds an attribute only if a comma follows it.
  const source = `${wgsl.declared ?? ""}
    @vertex fn place(@location(0) corner: vec2f,) -> @builtin(position) vec4f { return vec4f(corner, 0, 1); }
    @fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f { return ${wgsl.color}; }`;
  const gpu = { vertex: { source, entryPoint: "place" }, fragment: { source, entryPoint: "show" } };
  const shader = PIXI.Shader.from({ gl: { vertex, fragment }, gpu, resources });
  return new PIXI.Mesh({ geometry, shader, state: Object.assign(new PIXI.State(), { blend: false }) });
}
