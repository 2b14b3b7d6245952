// What the adapters of pixi's two renderers have in common.

import * as PIXI from "pixi.js";

import { renderTarget } from "./scene.js";

/** @import { Scene } from "./scene.js" */
/** @import { Texture } from "./texture.js" */

// The extensions are for events and accessibility, which a page without a canvas has no use for.
export const OPTIONS = { width: 1, height: 1, skipExtensionImports: true };

/** @template {PIXI.Renderer} Native */
export class Renderer {
  #scratch = renderTarget();
  /** @type {Map<PIXI.TextureSource, PIXI.Mesh>} */
  #meshes = new Map();
  /** @type {PIXI.RenderTexture[]} */
  #pictures = [];

  /**
   * @param {Native} native
   * @param {(native: Native, source: PIXI.TextureSource) => unknown} storageOf
   */
  constructor(native, storageOf) {
    this.native = native;
    this.storageOf = storageOf;
  }

  /** @param {Texture} texture */
  use({ native: source }) {
    let mesh = this.#meshes.get(source);
    if (!mesh) {
      // It covers no pixel, which spares a software driver the compiling of a sampler.
      const geometry = new PIXI.MeshGeometry({ positions: new Float32Array(8) });
      // A batch would bind many textures.
      geometry.batchMode = "no-batch";
      this.#meshes.set(source, (mesh = new PIXI.Mesh({ geometry, texture: new PIXI.Texture({ source }) })));
    }
    this.native.render({ container: mesh, target: this.#scratch });
  }

  /** @param {Texture} texture */
  prepareTexture(texture) {
    this.native.texture.initSource(texture.native);
    return texture.residency;
  }

  /**
   * @param {Scene} scene
   * @param {number[]} passes
   */
  render(scene, passes) {
    scene.draw(this.native, passes, this.#pictures);
    return passes.map((pass) => this.storageOf(this.native, this.#pictures[pass].source));
  }

  dispose() {
    this.native.destroy();
  }
}
