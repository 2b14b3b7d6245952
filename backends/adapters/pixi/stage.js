// Frames of the `picture` profile, as pixi's stock display objects.

import * as PIXI from "pixi.js";

import { ObjectPool } from "../object-pool.js";

/** @import { Frame, Sprite } from "gpuconform" */
/** @import { DrawnTarget, DrawnTexture } from "./engine.js" */
/** @typedef {Sprite<DrawnTexture, PIXI.Container, DrawnTarget>} PixiSprite */

export const styles = ["sprite", "batched-mesh", "mesh", "particle"];

const newSprite = () => new PIXI.Sprite();
const newTilingSprite = () => new PIXI.TilingSprite();
const newBatchedMesh = () => newQuad("batch");
const newMesh = () => newQuad("no-batch");
const newParticles = () => new PIXI.ParticleContainer({ particles: [new PIXI.Particle(PIXI.Texture.EMPTY)] });

export class Stage {
  /** @type {WeakMap<object, Scene>} */
  #scenes = new WeakMap();
  /** @type {WeakMap<PIXI.TextureSource, PIXI.Texture>} */
  #textures = new WeakMap();
  #renderer;

  /** @param {PIXI.Renderer} renderer */
  constructor(renderer) {
    this.#renderer = renderer;
  }

  /** @param {Frame<DrawnTexture, PIXI.Container, DrawnTarget>} frame */
  show({ width, height, sprites, layers }) {
    const renderer = this.#renderer;
    for (const { target, sprites } of layers)
      renderer.render({
        container: this.#arrange(target, sprites),
        target: target.texture,
        clearColor: "black",
      });
    renderer.resize(width, height);
    renderer.render(this.#arrange(renderer, sprites));
    return renderer.canvas;
  }

  /** @param {object} owner The renderer or a target. @param {PixiSprite[]} sprites */
  #arrange(owner, sprites) {
    const scene = this.#scenes.get(owner) ?? { root: new PIXI.Container(), pool: new ObjectPool() };
    this.#scenes.set(owner, scene);
    const { root, pool } = scene;
    pool.rewind();
    const children = sprites.map((sprite) => {
      const child = sprite.mesh ?? objectFor(sprite, this.#textureOf(sprite), pool);
      child.position.set(sprite.x, sprite.y);
      return child;
    });
    // While the children stay, pixi keeps its batches and patches them.
    if (children.length !== root.children.length || children.some((each, at) => each !== root.children[at])) {
      root.removeChildren();
      for (const child of children) root.addChild(child);
    }
    return root;
  }

  /** @param {PixiSprite} sprite */
  #textureOf({ texture, layer }) {
    const { source } = texture ?? layer.texture;
    // Only a dynamic texture tells its sprites that it has been resized.
    const shown = this.#textures.get(source) ?? new PIXI.Texture({ source, dynamic: true });
    this.#textures.set(source, shown);
    return shown;
  }
}

/** @typedef {{root: PIXI.Container, pool: ObjectPool<PIXI.Container>}} Scene */

/** @param {PixiSprite} sprite @param {PIXI.Texture} texture @param {Scene["pool"]} pool */
function objectFor(sprite, texture, pool) {
  const { style, tiles } = sprite;
  const { addressModeU, addressModeV } = texture.source.style;
  if (style === "mesh") return asMesh(pool.take(newMesh), sprite, texture);
  if (style === "sprite" && tiles === 1) return asSprite(pool.take(newSprite), sprite, texture);
  if (style === "particle" && tiles === 1) return asParticle(pool.take(newParticles), sprite, texture);
  // A TilingSprite always repeats.
  if (style !== "batched-mesh" && addressModeU === "repeat" && addressModeV === "repeat")
    return asTiles(pool.take(newTilingSprite), sprite, texture);
  return asMesh(pool.take(newBatchedMesh), sprite, texture);
}

/** @template {PIXI.Sprite | PIXI.TilingSprite} T @param {T} object @param {PixiSprite} sprite @param {PIXI.Texture} texture */
function asSprite(object, { width, height }, texture) {
  object.texture = texture;
  object.setSize(width, height);
  return object;
}

/** @param {PIXI.TilingSprite} object @param {PixiSprite} sprite @param {PIXI.Texture} texture */
function asTiles(object, sprite, texture) {
  const { width, height, tiles } = sprite;
  object.tileScale.set(width / tiles / texture.width, height / tiles / texture.height);
  return asSprite(object, sprite, texture);
}

/** @param {PIXI.Mesh} mesh @param {PixiSprite} sprite @param {PIXI.Texture} texture */
function asMesh(mesh, { width, height, tiles }, texture) {
  const { geometry } = mesh;
  if (geometry.uvs[2] !== tiles) geometry.uvs = geometry.positions.map((each) => each * tiles);
  mesh.texture = texture;
  mesh.scale.set(width, height);
  return mesh;
}

/** @param {PIXI.ParticleContainer} container @param {PixiSprite} sprite @param {PIXI.Texture} texture */
function asParticle(container, { width, height }, texture) {
  const [particle] = container.particleChildren;
  container.texture = particle.texture = texture;
  particle.scaleX = width / texture.width;
  particle.scaleY = height / texture.height;
  container.update();
  return container;
}

/** A MeshGeometry is a unit square by default. @param {PIXI.BatchMode} batchMode */
function newQuad(batchMode) {
  return new PIXI.Mesh({ geometry: Object.assign(new PIXI.MeshGeometry({}), { batchMode }) });
}
