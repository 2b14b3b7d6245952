// An upload is skipped if it is the same as the last one.

import { KIB } from "./sizes.js";

/** For the storage of a buffer. */
export const skippingRepeats = (Storage) =>
  class extends Storage {
    leastComparedBytes = KIB;
    last = null;

    write(place, bytes) {
      const key = JSON.stringify([place, bytes.length]);
      if (this.last?.key === key && this.isSame(this.last.bytes, bytes)) return;
      this.last = bytes.length >= this.leastComparedBytes ? { key, bytes: bytes.slice() } : null;
      super.write(place, bytes);
    }

    isSame(before, bytes) {
      return before.every((byte, at) => byte === bytes[at]);
    }
  };

/** A texture's storage can be changed in more ways. */
export const skippingTextureRepeats = (Storage) =>
  class extends skippingRepeats(Storage) {
    writeImage(image, conversion) {
      this.last = null;
      super.writeImage(image, conversion);
    }

    generateMips() {
      this.last = null;
      super.generateMips();
    }

    copyFrom(source) {
      this.last = null;
      super.copyFrom(source);
    }
  };
