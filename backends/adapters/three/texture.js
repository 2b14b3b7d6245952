// The contract's Texture as a three.js DataTexture.

import * as THREE from "three";

import { ForwardingTexture } from "../forwarding-texture.js";
import { FILTERS, WRAPS } from "./tables.js";

const COLOR_SPACES = { srgb: THREE.SRGBColorSpace, linear: THREE.NoColorSpace };

export class Texture extends ForwardingTexture {
  native = this.#newTexture();

  /** @param {import("../../web/texture.js").Region} [region] */
  announce(region) {
    if (!this.#fitsStorage()) {
      // three's manual: dimensions and format cannot be changed; dispose the texture and make a new one.
      this.native.dispose();
      this.native = this.#newTexture();
      region = undefined;
    }
    // Also for the whole texture, since `needsUpdate` means "everything" only until the next range is added.
    // An older texture has no ranges.
    const { x, y, width, height } = region ?? { x: 0, y: 0, width: this.width, height: this.height };
    for (let row = y; row < y + height; row++)
      this.native.addUpdateRange?.(4 * (row * this.width + x), 4 * width);
    this.#update(this.native);
  }

  dispose() {
    super.dispose();
    this.native.dispose();
  }

  #fitsStorage() {
    const { image, generateMipmaps, colorSpace } = this.native;
    const hasSize = image.width === this.width && image.height === this.height;
    return hasSize && generateMipmaps === this.mipmaps && colorSpace === COLOR_SPACES[this.colorSpace];
  }

  #newTexture() {
    const texture = new THREE.DataTexture(null, this.width, this.height);
    texture.generateMipmaps = this.mipmaps;
    texture.colorSpace = COLOR_SPACES[this.colorSpace];
    this.#update(texture);
    return texture;
  }

  /** @param {any} texture */
  #update(texture) {
    texture.image.data = this.texels;
    texture.magFilter = FILTERS[this.filter];
    texture.minFilter = FILTERS[this.minFilter];
    texture.wrapS = texture.wrapT = WRAPS[this.wrap];
    texture.anisotropy = this.anisotropy;
    texture.needsUpdate = true;
  }
}
