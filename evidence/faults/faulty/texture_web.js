// Faults in the web backend's Texture. texture_web.toml has the clause that each one breaks.

import { Texture, mipLevels, textureMemoryBytes } from "../../../backends/web/texture.js";

export default {
  "The default minFilter reads an undefined filter": () => ({
    Texture: class extends Texture {
      get minFilter() {
        const { source } = this;
        return !this.mipmaps && "filter" in source ? (source.minFilter ?? source.filter) : super.minFilter;
      }
    },
  }),

  "byteLength is computed with a shift": () => ({
    Texture: class extends Texture {
      get byteLength() {
        if (this.disposed) return 0;
        return mipLevels(this).reduce((sum, { width, height }) => sum + ((width * height) << 2), 0);
      }
    },
  }),

  "The source is copied": () => ({
    Texture: class extends Texture {
      get source() {
        return super.source;
      }

      set source(source) {
        super.source = { ...source };
      }
    },
  }),

  "An anisotropy of 0 falls back to the default": () => ({
    Texture: class extends Texture {
      check(source) {
        super.check({ ...source, anisotropy: source.anisotropy || 1 });
      }
    },
  }),

  "Words are looked up in an object, prototype and all": () => ({
    Texture: class extends Texture {
      check(source) {
        super.check(source.wrap in {} ? { ...source, wrap: undefined } : source);
      }
    },
  }),

  "An assignment refunds the present size, not the billed one"() {
    let drift = 0;
    class Refunding extends Texture {
      billed = this.byteLength;

      get source() {
        return super.source;
      }

      set source(source) {
        const present = this.byteLength;
        super.source = source;
        drift += this.billed - present;
        this.billed = this.byteLength;
      }

      markDirty(region) {
        super.markDirty(region);
        this.billed = this.byteLength;
      }
    }
    return { Texture: Refunding, textureMemoryBytes: () => textureMemoryBytes() + drift };
  },
};
