// Faults in a web Texture that opts in to cube, array and 3D textures.

import { LayeredTexture, textureDimensions } from "../right/layers_web.js";

export default {
  "A cube is billed for one face": () => ({
    textureDimensions,
    Texture: class extends LayeredTexture {
      get byteLength() {
        return super.byteLength / (this.dimension === "cube" ? this.layers : 1);
      }
    },
  }),

  "The dirty region starts at layer 0": () => ({
    textureDimensions,
    Texture: class extends LayeredTexture {
      getDirtyRegion(since) {
        const region = super.getDirtyRegion(since);
        return region && { ...region, z: 0 };
      }
    },
  }),
};
