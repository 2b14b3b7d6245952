// Faults that leave the mip levels of a picture stale, in the web backend's texture cache.

import { TextureCache } from "../../../backends/web/texture-cache.js";
import { TEXEL_BYTES } from "../../../backends/web/texture-source.js";
import { during, renderers } from "../web-parts.js";

/** Generates no levels for an update of which `isLeftOut(texture, previous)` holds. */
function withoutMips(isLeftOut) {
  return renderers({
    Textures: class extends TextureCache {
      upload(texture, previous) {
        const members = previous && isLeftOut(texture, previous) ? { generateMips() {} } : {};
        return during(this.driver, members, () => super.upload(texture, previous));
      }
    },
  });
}

export default {
  "The web cache regenerates mips only for one-colour textures": () =>
    withoutMips(({ data }) => data?.some((value, index) => value !== data[index % TEXEL_BYTES])),

  "The web cache regenerates mips only after whole updates": () =>
    withoutMips((texture, previous) => texture.getDirtyRegion(previous.version) !== null),
};
