// WebGLRenderer's part of the engine: ShaderMaterials, and a UniformsGroup for a uniform buffer.

import * as THREE from "three";

import { lackingBefore } from "../lacks.js";
import { Stage, attributeMesh, engineOf, meshOf, triangle } from "./engine.js";
import { KINDS, LACKS } from "./tables.js";

/** @import { Adapter, BufferDescription, TargetDescription, TextureDescription } from "gpuconform" */
/** @import { BufferMesh, Painter } from "./engine.js" */

const SAMPLERS = { "2d": "sampler2D", array: "sampler2DArray", cube: "samplerCube", "3d": "sampler3D" };

export const kinds = KINDS;
export const lacks = {
  ...LACKS,
  "storage-buffers": "WebGL has none",
  "buffer-reads": "only WebGPURenderer reads a buffer back",
  ...lackingBefore(THREE.REVISION, "170", ["target-copies"]),
  ...lackingBefore(THREE.REVISION, "184", ["uniform-buffers"]),
};

/** @implements {Painter} */
class WebGLPainter extends Stage {
  hasUpdateRanges = "addUpdateRange" in THREE.Texture.prototype;
  /** Only the built-in materials decode an sRGB video. */
  videoFormat = "rgba8unorm";
  #geometries = { empty: triangle(), full: triangle(1) };
  /** One for each shader, since a program goes with its last material. @type {Map<string, any>} */
  #materials = new Map();

  /** @param {any} texture @param {Pick<TextureDescription, "dimension" | "format">} t */
  drawTexture(texture, { dimension, format }) {
    const prefix = format.endsWith("uint") ? "u" : format.endsWith("sint") ? "i" : "";
    const material = this.#material(
      `uniform highp ${prefix}${SAMPLERS[dimension]} map;`,
      `vec4(texture(map, vec${dimension === "2d" ? 2 : 3}(1)))`,
    );
    this.#renderWith(texture, meshOf(this.#geometries.empty, material), null);
  }

  /** @param {any} texture @param {any} target */
  copyTexture(texture, target) {
    const material = this.#material(
      "uniform highp sampler2D map;",
      "texelFetch(map, ivec2(gl_FragCoord), 0)",
    );
    this.#renderWith(texture, meshOf(this.#geometries.full, material), target);
  }

  /** @param {any} target @param {TargetDescription} r */
  readTarget(target, { width, height }) {
    const texels = new Uint8Array(4 * width * height);
    return this.renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, texels);
  }

  forget() {}

  /** @param {BufferDescription} b @returns {BufferMesh} */
  bufferMesh(b) {
    if (b.role === "uniform") return this.#uniformMesh(b);
    return attributeMesh(b, (each) => ({ itemSize: 1, material: this.#attributeMaterial(each) }));
  }

  /** @param {BufferDescription} b */
  #attributeMaterial({ role, data }) {
    // three gives 32-bit integers to a shader as integers.
    const type = data instanceof Uint32Array ? "uint" : data instanceof Int32Array ? "int" : "float";
    const vertexShader = `attribute ${type} value; void main() { gl_Position = vec4(position, value); }`;
    return this.#material("", "vec4(0)", role === "vertex" ? vertexShader : undefined);
  }

  /** @param {BufferDescription} b @returns {BufferMesh} */
  #uniformMesh({ data }) {
    const floats = new Float32Array(data.buffer, data.byteOffset, data.length);
    const group = new THREE.UniformsGroup().setName("Block").add(new THREE.Uniform(floats));
    const material = this.#material("uniform Block { vec4 value; };", "value");
    const mesh = meshOf(this.#geometries.empty, material);
    mesh.onBeforeRender = () => (material.uniformsGroups = [group]);
    mesh.onAfterRender = () => (material.uniformsGroups = []);
    // three looks at a group's values in every frame, so there is nothing to tell it.
    return { mesh, mark() {}, dispose: () => group.dispose() };
  }

  /** @param {any} texture @param {any} mesh @param {any} target */
  #renderWith(texture, mesh, target) {
    mesh.material.uniforms.map.value = texture;
    this.render(mesh, target);
    mesh.material.uniforms.map.value = null;
  }

  /** @param {string} declaration @param {string} color */
  #material(declaration, color, vertexShader = "void main() { gl_Position = vec4(position, 1); }") {
    const fragmentShader = `${declaration} void main() { gl_FragColor = ${color}; }`;
    const key = vertexShader + fragmentShader;
    if (!this.#materials.has(key)) {
      const uniforms = { map: { value: null } };
      this.#materials.set(key, new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms }));
    }
    return this.#materials.get(key);
  }
}

/** @param {WebGL2RenderingContext} context @returns {Adapter} */
export function createWebGLEngine(context) {
  const renderer = new THREE.WebGLRenderer({ canvas: context.canvas, context });
  renderer.resetState();
  // three hears of the restored context by itself.
  return { ...engineOf(new WebGLPainter(renderer), null), restore() {} };
}
