// The contract's Texture as a pixi.js BufferImageSource.

import { BufferImageSource } from "pixi.js";

import { ForwardingTexture } from "../forwarding-texture.js";
import { styleOf } from "./style.js";

const FORMATS = /** @type {const} */ ({ srgb: "rgba8unorm-srgb", linear: "rgba8unorm" });

export class Texture extends ForwardingTexture {
  native = this.#newSource();

  /** @param {import("../../web/texture.js").Region} [region] */
  announce(region) {
    const { native, width } = this;
    // A format and a mip setting are for the constructor.
    if (native.format !== FORMATS[this.colorSpace] || native.autoGenerateMipmaps !== this.mipmaps) {
      this.native = this.#newSource();
      native.destroy();
      return;
    }
    Object.assign(native.style, this.#style()).update();
    native.resource = this.texels;
    // Resizing uploads.
    if (native.resize(width, this.height)) return;
    // One span of texels for all rows, as pixi's manual advises.
    if (region)
      native.update(
        region.y * width + region.x,
        (region.y + region.height - 1) * width + region.x + region.width,
      );
    else native.update();
  }

  dispose() {
    super.dispose();
    this.native.destroy();
  }

  #newSource() {
    return new BufferImageSource({
      resource: this.texels,
      width: this.width,
      height: this.height,
      format: FORMATS[this.colorSpace],
      alphaMode: "no-premultiply-alpha",
      autoGenerateMipmaps: this.mipmaps,
      ...this.#style(),
    });
  }

  #style() {
    const { filter, minFilter, wrap } = this;
    const style = styleOf({ filter, minFilter, wrap: [wrap, wrap, wrap] }, this.mipmaps);
    return { ...style, maxAnisotropy: this.anisotropy };
  }
}
