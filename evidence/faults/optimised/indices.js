// The host's copy of 32-bit indices is kept in 16 bits if they fit. The GPU still gets 32 bits, since CONT-9 asks
// for the announced bytes.

import { bytesOf } from "../../../backends/web/texels.js";

const LARGEST_NARROW = 0xffff;

export const narrowedIndices = (Buffer) =>
  class extends Buffer {
    /** While it is set, there are no `bytes`. */
    narrowed = null;

    constructor(description) {
      super(description);
      this.narrow();
    }

    keep(span, bytes) {
      this.widen();
      super.keep(span, bytes);
      this.narrow();
    }

    prepare(engine) {
      this.widen();
      const storage = super.prepare(engine);
      this.narrow();
      return storage;
    }

    read() {
      this.widen();
      const bytes = super.read();
      this.narrow();
      return bytes;
    }

    narrow() {
      if (this.layout.role !== "index" || this.elementBytes !== 4) return;
      const indices = new Uint32Array(this.bytes.buffer);
      if (this.fits(indices)) [this.narrowed, this.bytes] = [new Uint16Array(indices), null];
    }

    widen() {
      if (this.narrowed) [this.narrowed, this.bytes] = [null, bytesOf(new Uint32Array(this.narrowed))];
    }

    fits(indices) {
      return indices.every((index) => index <= LARGEST_NARROW);
    }
  };
