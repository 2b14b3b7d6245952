// Ten mistakes in the optimisations of engine.js. Each has the `kinds` of that engine.

import { adapterOf, Engine, POOL_ENTRIES } from "./engine.js";

/** @typedef {import("./engine.js").Box} Box */
/** @typedef {import("./engine.js").ByteRange} ByteRange */
/** @typedef {import("./engine.js").DataBuffer} DataBuffer */
/** @typedef {import("./engine.js").Texture} Texture */
/** @typedef {import("./engine.js").TextureStorage} TextureStorage */

class BoundsKeepFirstLayers extends Engine {
  /** @param {Box[]} boxes */
  boundsOf(boxes) {
    // It was written before textures had layers.
    const { x, y, width, height } = super.boundsOf(boxes);
    return { ...boxes[0], x, y, width, height };
  }
}

class RangesSortedAsText extends Engine {
  /** @param {ByteRange[]} ranges */
  inOrder(ranges) {
    return ranges.sort();
  }
}

class RecycledStorageTakenForBlank extends Engine {
  isBlank() {
    return true;
  }
}

class RetiredStorageOutlivesLoss extends Engine {
  forgetSpareStorage() {
    this.pool = [];
  }
}

class EvictionKeepsAppliedSampling extends Engine {
  /** @param {Texture} texture */
  evictTexture(texture) {
    if (texture.storage) this.gl.deleteTexture(texture.storage.handle);
    texture.storage = null;
    this.residentTextures.delete(texture);
  }
}

class EvictionKeepsVertexArray extends Engine {
  /** @param {DataBuffer} buffer */
  evictBuffer(buffer) {
    this.gl.deleteBuffer(buffer.handle);
    buffer.handle = null;
    this.residentBuffers.delete(buffer);
  }
}

class OrphanGetsOnlyDirtyRanges extends Engine {
  /** @param {ByteRange[]} dirty */
  rangesAfterOrphaning(dirty) {
    return dirty;
  }
}

class ScratchDoublesOnce extends Engine {
  growScratch() {
    this.scratch = new Uint8Array(2 * this.scratch.length);
  }
}

class PoolBoundedForEachSize extends Engine {
  /** @param {TextureStorage} storage */
  addToPool(storage) {
    const alike = this.pool.filter((pooled) => pooled.key === storage.key);
    if (alike.length < POOL_ENTRIES) this.pool.push(storage);
    else this.gl.deleteTexture(storage.handle);
  }
}

class CloseForgetsPixelBuffer extends Engine {
  releasePixelBuffer() {}
}

/** @param {typeof Engine} Faulty */
function targetOf(Faulty) {
  return () => ({
    /** @param {WebGL2RenderingContext} gl */
    createWebGLEngine: (gl) => adapterOf(new Faulty(gl)),
  });
}

export default {
  "many dirty boxes collapse into one that has only the first one's layers": targetOf(BoundsKeepFirstLayers),
  "many dirty ranges are sorted as text before they are joined": targetOf(RangesSortedAsText),
  "a large level of zeros is not uploaded, even into recycled storage": targetOf(
    RecycledStorageTakenForBlank,
  ),
  "storage that was retired just before a loss joins the pool after it": targetOf(RetiredStorageOutlivesLoss),
  "a texture evicted over budget comes back with default sampling": targetOf(EvictionKeepsAppliedSampling),
  "an idle buffer is evicted, and its vertex array still points at it": targetOf(EvictionKeepsVertexArray),
  "a mostly changed buffer is orphaned, and gets only its dirty ranges": targetOf(OrphanGetsOnlyDirtyRanges),
  "the scratch array doubles once, however large the region is": targetOf(ScratchDoublesOnce),
  "the pool is bounded for each size, and not as a whole": targetOf(PoolBoundedForEachSize),
  "closing forgets the pixel buffer that large uploads make": targetOf(CloseForgetsPixelBuffer),
};
