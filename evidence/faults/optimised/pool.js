// Storage that is given up waits for a resource of the same layout. The pool is bounded by its count.

import { isSameLayout } from "./layouts.js";

export const pooling = (Engine) =>
  class extends Engine {
    /** The most that LIFE-1 allows. */
    mostPooled = 64;
    /** The oldest is first. */
    pool = [];

    allocateTexture(layout) {
      return this.#reuse(layout) ?? super.allocateTexture(layout);
    }

    allocateBuffer(layout) {
      return this.#reuse(layout) ?? super.allocateBuffer(layout);
    }

    free(storage) {
      this.pool.push(storage);
      this.trim();
    }

    trim() {
      while (this.pool.length > this.mostPooled) super.free(this.pool.shift());
    }

    restore(gpu) {
      super.restore(gpu);
      this.pool = [];
    }

    close() {
      super.close();
      for (const storage of this.pool.splice(0)) super.free(storage);
    }

    #reuse(layout) {
      const at = this.pool.findIndex((storage) => isSameLayout(storage.layout, layout));
      return at < 0 ? null : this.pool.splice(at, 1)[0];
    }
  };
