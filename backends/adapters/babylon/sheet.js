// What one camera sees: a frame, or one of its layers. Depth keeps the sprites in order.

import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

import { Reusable } from "../reusable.js";
import { meshInPixels } from "./meshes.js";
import { Batch } from "./sprites.js";

/** @import { BaseTexture, Mesh, Scene, SpriteManager } from "@babylonjs/core" */
/** @import { Frame, Sprite } from "gpuconform" */
/** @import { Materials } from "./materials.js" */

/** More than a frame has sprites, and few enough for 16 bits of depth. */
const DEPTH = 8192;
const CORNERS = [
  [0, 0],
  [0, 1],
  [1, 1],
  [1, 0],
];

/** A manager draws before all translucent meshes, and shows its texture once. @param {Sprite} sprite */
const isBatched = ({ style, mesh, translucent, tiles }) =>
  style === "sprite" && !mesh && !translucent && tiles === 1;
/** @param {Sprite} sprite @returns {BaseTexture} */
const textureOf = (sprite) => sprite.texture ?? sprite.layer;

export class Sheet {
  /** Those that it shows now. @type {Mesh[]} */
  meshes = [];
  /** @type {SpriteManager[]} */
  managers = [];
  /** By their texture coordinates. @type {Map<string, Reusable<Mesh>>} */
  #quads = new Map();
  /** @type {Map<BaseTexture, Batch>} */
  #batches = new Map();
  #scene;
  #materials;

  /** @param {Scene} scene @param {Materials} materials @param {number} layerMask */
  constructor(scene, materials, layerMask) {
    this.#scene = scene;
    this.#materials = materials;
    this.camera = new TargetCamera("sheet", Vector3.Zero(), scene);
    const mode = Camera.ORTHOGRAPHIC_CAMERA;
    Object.assign(this.camera, { mode, layerMask, minZ: 0, maxZ: DEPTH, orthoLeft: 0, orthoTop: 0 });
  }

  /** @param {Omit<Frame, "layers">} frame */
  arrange({ width, height, sprites }) {
    Object.assign(this.camera, { orthoRight: width, orthoBottom: -height });
    for (const [texture, batched] of Map.groupBy(sprites.filter(isBatched), textureOf))
      this.#prepareBatch(texture, batched.length);
    for (const [order, sprite] of sprites.entries()) {
      if (isBatched(sprite)) this.#placeSprite(sprite, order);
      else this.#placeMesh(sprite, order);
    }
  }

  clear() {
    for (const mesh of this.meshes) mesh.isVisible = false;
    for (const quads of this.#quads.values()) quads.takeBack();
    for (const { sprites } of this.#batches.values())
      for (const sprite of sprites.takeBack()) sprite.isVisible = false;
    [this.meshes, this.managers] = [[], []];
  }

  /** @param {BaseTexture} texture @param {number} count */
  #prepareBatch(texture, count) {
    let batch = this.#batches.get(texture);
    if (!batch) texture.onDisposeObservable.addOnce(() => this.#dropBatch(texture));
    if (!batch || batch.manager.capacity < count) {
      this.#dropBatch(texture);
      this.#batches.set(texture, (batch = new Batch(this.#scene, texture, count)));
    }
    batch.manager.layerMask = this.camera.layerMask;
    this.managers.push(batch.manager);
  }

  /** @param {BaseTexture} texture */
  #dropBatch(texture) {
    this.#batches.get(texture)?.dispose();
    this.#batches.delete(texture);
  }

  /** @param {Sprite} sprite @param {number} order */
  #placeSprite(sprite, order) {
    const { x, y, width, height } = sprite;
    const placed = /** @type {Batch} */ (this.#batches.get(textureOf(sprite))).sprites.take();
    placed.position.set(x + width / 2, -y - height / 2, DEPTH - 1 - order);
    Object.assign(placed, { width, height, invertV: Boolean(sprite.layer), isVisible: true });
  }

  /** @param {Sprite} sprite @param {number} order */
  #placeMesh(sprite, order) {
    const mesh = sprite.mesh ? sprite.mesh.mesh : this.#quadFor(sprite);
    if (sprite.mesh) mesh.material = this.#materials.plain;
    mesh.position.set(sprite.x, -sprite.y, DEPTH - 1 - order);
    Object.assign(mesh, { alphaIndex: order, layerMask: this.camera.layerMask, isVisible: true });
    this.meshes.push(mesh);
  }

  /** @param {Sprite} sprite */
  #quadFor(sprite) {
    const { tiles, layer, style, translucent, width, height } = sprite;
    // The first row of a render target is its bottom.
    const uvs = CORNERS.flatMap(([x, y]) => [x * tiles, layer ? 1 - y : y * tiles]);
    const quads = this.#quads.get(`${uvs}`) ?? new Reusable(() => createQuad(this.#scene, uvs));
    this.#quads.set(`${uvs}`, quads);
    const quad = quads.take();
    quad.material = this.#materials.showing(textureOf(sprite), style === "lit", translucent);
    quad.scaling.set(width, height, 1);
    return quad;
  }
}

/** @param {Scene} scene @param {number[]} uvs */
function createQuad(scene, uvs) {
  const positions = CORNERS.flatMap(([x, y]) => [x, y, 0]);
  const normals = CORNERS.flatMap(() => [0, 0, 1]);
  const quad = meshInPixels(scene);
  quad.setVerticesData(VertexBuffer.PositionKind, positions);
  quad.setVerticesData(VertexBuffer.NormalKind, normals);
  quad.setVerticesData(VertexBuffer.UVKind, uvs);
  quad.setIndices([0, 1, 2, 0, 2, 3], null);
  return quad;
}
