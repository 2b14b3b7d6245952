// The sprites of a frame, as the game objects of a Scene.

import Phaser from "phaser";

import { ObjectPool } from "../object-pool.js";

/** @import { Sprite } from "gpuconform" */
/** @typedef {Phaser.Textures.Texture} Texture */
/** @typedef {Phaser.GameObjects.Image | Phaser.GameObjects.Sprite | Phaser.GameObjects.TileSprite | Phaser.GameObjects.Blitter} GameObject */

export const styles = ["image", "lit-sprite", "tile-sprite", "blitter"];

const BLANK = "__DEFAULT";

export class Stage {
  /** @type {ObjectPool<GameObject>} */
  #pool = new ObjectPool();
  #scene;

  #newImage = () => this.#scene.add.image(0, 0, BLANK).setOrigin(0);
  #newLitSprite = () => this.#scene.add.sprite(0, 0, BLANK).setOrigin(0).setLighting(true);
  #newTileSprite = () => this.#scene.add.tileSprite(0, 0, 1, 1, BLANK).setOrigin(0);
  #newBlitter = () => this.#scene.add.blitter(0, 0, BLANK).create(0, 0).parent;

  /** @param {Phaser.Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    scene.lights.enable().setAmbientColor(0xffffff);
  }

  /** Makes these the visible objects of the scene, and returns them. @param {Sprite<Texture, unknown, Texture>[]} sprites */
  arrange(sprites) {
    this.#pool.rewind();
    for (const object of this.#pool) object.setVisible(false);
    return sprites.map((sprite, depth) => {
      const object = this.#objectFor(sprite);
      object.setPosition(sprite.x, sprite.y).setDepth(depth).setVisible(true);
      return object;
    });
  }

  /** No game object may have a texture that is removed. @param {Texture} texture */
  release(texture) {
    for (const object of this.#pool) if (object.texture === texture) setTexture(object, BLANK);
  }

  /** @param {Sprite<Texture, unknown, Texture>} sprite */
  #objectFor({ texture, layer, width, height, style }) {
    const { key } = texture ?? layer;
    const frame = (texture ?? layer).get();
    const [scaleX, scaleY] = [width / frame.width, height / frame.height];
    // A TileSprite wraps in its shader, so it is not filtered as its texture says.
    if (style === "tile-sprite" && scaleX === 1)
      return setTexture(this.#pool.take(this.#newTileSprite), key).setSize(width, height);
    // A Blitter cannot scale.
    if (style === "blitter" && scaleX === 1) return setTexture(this.#pool.take(this.#newBlitter), key);
    const image = this.#pool.take(style === "lit-sprite" ? this.#newLitSprite : this.#newImage);
    return setTexture(image, key).setScale(scaleX, scaleY);
  }
}

/** @template {GameObject} T @param {T} object @param {string} key */
function setTexture(object, key) {
  object.setTexture(key);
  if (object instanceof Phaser.GameObjects.Blitter) object.children.getAt(0).setFrame();
  return object;
}
