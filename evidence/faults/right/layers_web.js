// A web Texture that has grown to cube, array and 3D textures. The faults of layers start from it.

import { fitsInside } from "../../../backends/web/history.js";
import { checkData } from "../../../backends/web/texture-source.js";
import { Texture } from "../../../backends/web/texture.js";

export const textureDimensions = ["cube", "array", "3d"];
const KEPT_SPANS = 32;

export class LayeredTexture extends Texture {
  /** The first layer, and the one past the last, of each of the latest announcements. */
  spans = [];

  check(source) {
    if (!textureDimensions.includes(source.dimension)) return super.check(source);
    const { dimension, width, height, layers, data } = source;
    super.check({ ...source, dimension: "2d", data: null });
    if (!Number.isInteger(layers) || layers < 1) throw new RangeError("layers must be a whole number ≥ 1");
    if (dimension === "cube" && (layers !== 6 || width !== height))
      throw new RangeError("a cube has six square faces");
    checkData({ width, height: height * layers, data });
  }

  get layers() {
    return this.source.layers ?? 1;
  }

  get byteLength() {
    if (this.disposed || this.dimension !== "3d" || !this.mipmaps) return super.byteLength * this.layers;
    const sides = [this.width, this.height, this.layers];
    let bytes = 0;
    for (let level = 0; Math.max(...sides) >> level; level++)
      bytes += sides.reduce((product, side) => product * (side >> level || 1), 4);
    return bytes;
  }

  markDirty(region) {
    const { z = 0, layers = 1 } = region ?? {};
    if (!fitsInside(z, layers, this.layers)) throw new RangeError("the region is not inside the layers");
    super.markDirty(region);
    this.spans = [...this.spans, [z, z + layers]].slice(-KEPT_SPANS);
  }

  getDirtyRegion(since) {
    const rectangle = super.getDirtyRegion(since);
    if (!rectangle?.width) return rectangle;
    const ends = this.spans.slice(since - this.version).flat();
    return { ...rectangle, z: Math.min(...ends), layers: Math.max(...ends) - Math.min(...ends) };
  }
}

export default {
  "The web Texture takes cube, array and 3D textures": () => ({ Texture: LayeredTexture, textureDimensions }),
};
