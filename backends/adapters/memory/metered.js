// The texture profile, with every size and total taken from a library's own figures.

import { ForwardingTexture } from "../forwarding-texture.js";

/**
 * @typedef {object} Meter
 * @property {(texture: ForwardingTexture) => () => void} allocate makes real storage; what it returns frees that
 * @property {() => number} bytes
 */

export const lacks = {
  validation: "only the library's memory figures are under test",
  "huge-textures": "the library counts real storage",
};

/** @param {Meter} meter */
export function meteredTexture(meter) {
  return class extends ForwardingTexture {
    /** @type {{free: () => void, bytes: number} | undefined} */
    #storage;

    /** @param {import("../../web/texture-source.js").TextureSource} source */
    constructor(source) {
      super(source);
      this.announce();
    }

    /** By how much the library's total grew. The base class asks before there is storage. */
    get byteLength() {
      return (#storage in this && this.#storage?.bytes) || 0;
    }

    announce() {
      this.#storage?.free();
      const before = meter.bytes();
      this.#storage = { free: meter.allocate(this), bytes: meter.bytes() - before };
    }

    dispose() {
      super.dispose();
      this.#storage?.free();
      this.#storage = undefined;
    }
  };
}
