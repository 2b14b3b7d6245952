// The frame profile's scene as pixi.js Meshes with instanced Geometry.

import * as PIXI from "pixi.js";

import { isBefore } from "../lacks.js";
import { targetsRead } from "../render-targets.js";
import { updateRange } from "./ranges.js";
import { PROGRAMS } from "./shaders.js";

/** @import { ByteRange, Color, SceneDescription } from "../../web/scene.js" */

const { VERTEX, COPY_DST, STATIC } = PIXI.BufferUsage;
const QUAD = [0, -1, 4, -1, 4, 1, 0, -1, 4, 1, 0, 1];

/** @param {PIXI.TextureSourceOptions} options */
export function renderTarget(width = 1, height = 1, options = {}) {
  // Until 8.20, WebGPU's pipelines drew only into the default format.
  const format = isBefore(PIXI.VERSION, "8.20") ? "bgra8unorm" : "rgba8unorm";
  return PIXI.RenderTexture.create({ width, height, format, ...options });
}

/**
 * "Static" is pixi's word for a group that is uploaded only after `update()`. It is the application's own, so no
 * material joins it.
 * @param {Record<string, PIXI.UniformData>} uniforms
 */
function uniformGroup(uniforms) {
  return new PIXI.UniformGroup(uniforms, { ubo: true, isStatic: true });
}

/**
 * @param {Color} color
 * @returns {PIXI.UniformData}
 */
function vec4(color) {
  return { value: Float32Array.from(color), type: "vec4<f32>" };
}

export class Scene {
  /** @type {Record<string, PIXI.Buffer>} */
  #buffers = {};
  /** @type {Record<string, PIXI.TextureSource>} */
  #maps = {};
  /** @type {Record<string, PIXI.RenderTexture>} */
  #targets = {};
  /** @type {Record<string, PIXI.Shader>} */
  #shaders = {};
  #root = new PIXI.Container();
  #shared;
  #description;

  /** @param {SceneDescription} description */
  constructor(description) {
    this.#description = description;
    this.#shared = uniformGroup({ commonColor: vec4(description.shared) });
    this.#addMaps(description);
    for (const [name, { data, usage }] of Object.entries(description.buffers))
      this.#buffers[name] = new PIXI.Buffer({
        data,
        usage: VERTEX | COPY_DST | (usage === "static" ? STATIC : 0),
      });
    for (const [name, { color, map }] of Object.entries(description.materials)) {
      const Own = uniformGroup({
        ownColor: vec4(color),
        width: { value: description.width, type: "f32" },
        hasMap: { value: map ? 1 : 0, type: "f32" },
      });
      const resources = { Common: this.#shared, Own, map: map ? this.#maps[map] : PIXI.Texture.EMPTY.source };
      this.#shaders[name] = new PIXI.Shader({ ...PROGRAMS, resources });
    }
    for (const [label, mesh] of Object.entries(description.meshes)) {
      const state = Object.assign(new PIXI.State(), { blend: false });
      const [geometry, shader] = [this.#geometry(mesh), this.#shaders[mesh.material]];
      this.#root.addChild(new PIXI.Mesh({ label, geometry, shader, state }));
    }
  }

  /**
   * @param {string} name
   * @param {ByteRange} [range]
   */
  markBufferDirty(name, range) {
    const buffer = this.#buffers[name];
    if (range) updateRange(buffer, range.length, range.offset);
    else buffer.update();
  }

  /** @param {string} name */
  markHostFrame(name) {
    this.#maps[name].update();
  }

  /** @param {Color} color */
  setShared(color) {
    this.#shared.uniforms.commonColor = Float32Array.from(color);
    this.#shared.update();
  }

  /**
   * @param {string} name
   * @param {Color} color
   */
  setMaterialColor(name, color) {
    const { Own } = this.#shaders[name].resources;
    Own.uniforms.ownColor = Float32Array.from(color);
    Own.update();
  }

  /**
   * @param {PIXI.Renderer} renderer
   * @param {number[]} passes
   * @param {PIXI.RenderTexture[]} pictures one for each pass of the scene; filled in as needed
   */
  draw(renderer, passes, pictures) {
    const description = this.#description;
    for (const [name, mesh] of targetsRead(description, passes))
      this.#drawMeshes(renderer, [mesh], this.#targets[name]);
    for (const pass of passes)
      this.#drawMeshes(
        renderer,
        description.passes[pass],
        (pictures[pass] ??= renderTarget(description.width)),
      );
  }

  /**
   * @param {PIXI.Renderer} renderer
   * @param {string[]} names
   * @param {PIXI.RenderTexture} target
   */
  #drawMeshes(renderer, names, target) {
    for (const mesh of this.#root.children) mesh.visible = names.includes(mesh.label);
    renderer.render({ container: this.#root, target, clear: true, clearColor: [0, 0, 0, 0] });
  }

  /** @param {SceneDescription} description */
  #addMaps({ width, hosts = {}, atlases = {}, targets = {} }) {
    for (const [name, resource] of Object.entries(hosts))
      this.#maps[name] = new PIXI.CanvasSource({ resource });
    for (const [name, { data, ...size }] of Object.entries(atlases))
      this.#maps[name] = new PIXI.CompressedSource({ resource: [data], ...size, format: "bc1-rgba-unorm" });
    for (const [name, { height }] of Object.entries(targets))
      this.#maps[name] = (this.#targets[name] = renderTarget(width, height)).source;
  }

  /** @param {SceneDescription["meshes"][string]} mesh */
  #geometry({ count, colors, matrices }) {
    const geometry = new PIXI.Geometry({
      attributes: { corner: { buffer: QUAD, format: "float32x2" } },
      instanceCount: count,
    });
    geometry.addAttribute("tint", { buffer: this.#buffers[colors], format: "unorm8x4", instance: true });
    for (let column = 0; column < 4; column++) {
      const layout = { stride: 64, offset: 16 * column, instance: true };
      geometry.addAttribute(`matrix${column}`, {
        buffer: this.#buffers[matrices],
        format: "float32x4",
        ...layout,
      });
    }
    return geometry;
  }
}
