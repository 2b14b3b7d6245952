// The frames of the `picture` profile: one scene of stock objects and materials, which live from frame to frame.

import * as THREE from "three";

import { beginFrame } from "./frames.js";
import { Materials } from "./picture-materials.js";

/** @import { Frame, Sprite } from "gpuconform" */

/** A software driver would take long over a shadow map as large as the frame. */
const MOST_SHADOW_SIDE = 32;

export class Picture {
  materials = new Materials();
  #scene = Object.assign(new THREE.Scene(), { background: new THREE.Color(0) });
  #shown = new THREE.Group();
  /** Its unit is a pixel, and y grows downwards. */
  #camera = new THREE.OrthographicCamera(0, 1, 0, 1, -1, 1);
  /** It casts shadows, and is black so that they change no pixel. */
  #sun = Object.assign(new THREE.DirectionalLight(0), { castShadow: true });
  /** Quads and Sprites, which are used again in their order. @type {Record<string, any[]>} */
  #pools = { quads: [], sprites: [] };
  /** By their number of tiles. @type {any[]} */
  #planes = [];

  constructor() {
    // A Lambert material reflects 1/π of the light.
    this.#scene.add(new THREE.AmbientLight(0xffffff, Math.PI), this.#sun, this.#shown);
    this.#sun.position.set(0, 0, 1);
  }

  /** @param {any} renderer @param {Frame} frame */
  show(renderer, { width, height, sprites, layers }) {
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    renderer.shadowMap.enabled = true;
    const size = renderer.getSize(new THREE.Vector2());
    if (size.width !== width || size.height !== height) renderer.setSize(width, height, false);
    this.#sun.shadow.mapSize.set(width, height).clampScalar(1, MOST_SHADOW_SIDE);
    beginFrame(renderer);
    for (const layer of layers) {
      this.#render(renderer, layer, layer.target);
      if (renderer.isWebGLRenderer) turnOver(layer.target.texture);
    }
    this.#render(renderer, { width, height, sprites }, null);
    return renderer.domElement;
  }

  /** @param {any} renderer @param {Omit<Frame, "layers">} frame @param {any} target */
  #render(renderer, { width, height, sprites }, target) {
    Object.assign(this.#camera, { right: width, bottom: height }).updateProjectionMatrix();
    const unused = { quads: this.#pools.quads.toReversed(), sprites: this.#pools.sprites.toReversed() };
    this.#shown.clear();
    sprites.forEach((sprite, order) => {
      const object = sprite.mesh ? this.#placedMesh(sprite) : this.#placedTexture(sprite, unused);
      object.renderOrder = order;
      object.castShadow = object.receiveShadow = sprite.style === "lit";
      this.#shown.add(object);
    });
    renderer.setRenderTarget(target);
    renderer.render(this.#scene, this.#camera);
  }

  /** @param {Sprite} sprite */
  #placedMesh({ mesh, x, y, style }) {
    mesh.material = this.materials.ofVertexColors(style === "lit" ? "lit" : "unlit");
    mesh.position.set(x, y, 0);
    return mesh;
  }

  /** @param {Sprite} sprite @param {Record<string, any[]>} unused */
  #placedTexture({ texture, layer, x, y, width, height, tiles, style }, unused) {
    // All Sprites share one geometry, which has one tile.
    const isSprite = style === "sprite" && tiles === 1;
    const pool = isSprite ? "sprites" : "quads";
    let object = unused[pool].pop();
    if (!object) this.#pools[pool].push((object = isSprite ? new THREE.Sprite() : new THREE.Mesh()));
    if (!isSprite) object.geometry = this.#planes[tiles] ??= plane(tiles);
    const quadStyle = style === "lit" ? "lit" : "unlit";
    object.material = this.materials.ofTexture(texture ?? layer.texture, isSprite ? "sprite" : quadStyle);
    object.position.set(x + width / 2, y + height / 2, 0);
    object.scale.set(width, height, 1);
    return object;
  }
}

/** @param {number} tiles */
function plane(tiles) {
  const geometry = new THREE.PlaneGeometry();
  const { uv } = geometry.attributes;
  uv.copyArray(uv.array.map((/** @type {number} */ coordinate) => coordinate * tiles));
  return geometry;
}

/** WebGL draws the top of a picture into the last row. @param {any} texture */
function turnOver(texture) {
  texture.offset.y = 1;
  texture.repeat.y = -1;
}
