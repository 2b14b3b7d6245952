// The contract's Texture supplies defaults, `version` and `byteLength`. What is uploaded is the engine's decision.

import { Texture } from "../web/texture.js";

/** @import { Region } from "../web/texture.js" */

/** Passes every announcement on to `announce`, at once. */
export class ForwardingTexture extends Texture {
  get source() {
    return super.source;
  }

  set source(source) {
    super.source = source;
    this.announce();
  }

  /** @param {Region} [region] */
  markDirty(region) {
    super.markDirty(region);
    this.announce(region);
  }

  /**
   * @abstract
   * @param {Region} [region]
   */
  announce(region) {
    throw new Error(`nothing takes the announcement of ${JSON.stringify(region)}`);
  }

  get texels() {
    return /** @type {Uint8Array} */ (this.data ?? new Uint8Array(4 * this.width * this.height));
  }

  /** The engines report no residency, so CACHE-14 can judge only what they upload. */
  get residency() {
    return { version: this.version, bytes: this.byteLength };
  }
}
