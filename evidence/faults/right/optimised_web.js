// Web engines with the optimisations of optimised/, which are right at every size, count and age.
// optimised_web.toml has the profiles of each.

import { BufferResource } from "../../../backends/web/engine-buffer.js";
import { TextureResource } from "../../../backends/web/engine-texture.js";
import { Engine } from "../../../backends/web/engine.js";
import { WebGLBufferStorage } from "../../../backends/web/webgl-storage.js";
import { WebGPUBufferStorage, WebGPUTextureStorage } from "../../../backends/web/webgpu-storage.js";
import { withArena } from "../optimised/arena.js";
import { chunkedBuffer, chunkedTexture } from "../optimised/chunks.js";
import { listedRanges, listedRegions } from "../optimised/dirty-lists.js";
import { byFirstVertex, drawWebGLVertex, drawWebGPUVertex } from "../optimised/first-vertex.js";
import { narrowedIndices } from "../optimised/indices.js";
import { ClearingTextureStorage } from "../optimised/one-colour.js";
import { pooling } from "../optimised/pool.js";
import { skippingRepeats, skippingTextureRepeats } from "../optimised/repeats.js";
import { unloading } from "../optimised/residency.js";
import { reusing } from "../optimised/reuse.js";
import { staging } from "../optimised/ring.js";
import { webglEngine, webgpuEngine } from "../web-parts.js";

function sparingParts(TextureStorage, BufferStorage) {
  return {
    Texture: listedRegions(TextureResource),
    Buffer: narrowedIndices(listedRanges(BufferResource)),
    TextureStorage: skippingTextureRepeats(chunkedTexture(TextureStorage)),
    BufferStorage: skippingRepeats(chunkedBuffer(BufferStorage)),
  };
}

export default {
  "An engine lists, compares and chunks its uploads, and clears to one colour": () => ({
    ...webglEngine(sparingParts(ClearingTextureStorage, WebGLBufferStorage)),
    ...webgpuEngine(sparingParts(WebGPUTextureStorage, WebGPUBufferStorage)),
  }),

  "An engine has a ring, and an arena that it draws from by first vertex": () => ({
    ...webglEngine({ Base: byFirstVertex(withArena(staging(Engine)), drawWebGLVertex) }),
    ...webgpuEngine({ Base: byFirstVertex(withArena(Engine), drawWebGPUVertex) }),
  }),

  "An engine reuses storage, and unloads what is idle to a pool of 64"() {
    const Base = unloading(reusing(pooling(Engine)), {
      mostResident: 256,
      idleFrames: 1000,
      idleSeconds: 60,
      timerSeconds: 30 * 60,
    });
    return { ...webglEngine({ Base }), ...webgpuEngine({ Base }) };
  },
};
