// Babylon's own sprites. Each texture needs a manager, which draws all of its sprites at once.

import { Sprite } from "@babylonjs/core/Sprites/sprite.js";
import { SpriteManager } from "@babylonjs/core/Sprites/spriteManager.js";

import { Reusable } from "../reusable.js";

/** @import { BaseTexture, Scene } from "@babylonjs/core" */

const LEAST_CAPACITY = 16;

export class Batch {
  /** @type {Reusable<Sprite>} */
  sprites = new Reusable(() => new Sprite("sprite", this.manager));

  /** @param {Scene} scene @param {BaseTexture} texture @param {number} count How many sprites it must hold. */
  constructor(scene, texture, count) {
    const capacity = Math.max(LEAST_CAPACITY, 2 * count);
    // An epsilon would shrink each sprite. The manager's own setter would change the texture's wraps.
    this.manager = new SpriteManager("sprites", "", capacity, 1, scene, 0);
    this.manager.spriteRenderer.texture = texture;
  }

  /** A manager would take its texture with it. */
  dispose() {
    this.manager.spriteRenderer.texture = null;
    this.manager.dispose();
  }
}
