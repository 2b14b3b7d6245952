// Faults in how optimised web engines upload. Each shows only from some size or count on.
// optimised_uploads_web.toml has the clause that each one breaks.

import { BufferResource } from "../../../backends/web/engine-buffer.js";
import { TextureResource } from "../../../backends/web/engine-texture.js";
import { Engine } from "../../../backends/web/engine.js";
import { wholeLevel } from "../../../backends/web/texels.js";
import { WebGLBufferStorage, WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";
import { WebGPUBufferStorage, WebGPUTextureStorage } from "../../../backends/web/webgpu-storage.js";
import { chunkedBuffer, chunkedTexture } from "../optimised/chunks.js";
import { listedRanges, listedRegions } from "../optimised/dirty-lists.js";
import { narrowedIndices } from "../optimised/indices.js";
import { ClearingTextureStorage } from "../optimised/one-colour.js";
import { skippingRepeats, skippingTextureRepeats } from "../optimised/repeats.js";
import { staging } from "../optimised/ring.js";
import { KIB, MIB } from "../optimised/sizes.js";
import { webglEngine, webgpuEngine } from "../web-parts.js";

export default {
  "Every band of 4 MiB has the data of the first"() {
    class TextureStorage extends chunkedTexture(WebGPUTextureStorage) {
      bandBytes = 4 * MIB;
      mostRows = Infinity;

      dataOf(given, packed, piece) {
        return super.dataOf(given, packed, { ...piece, y: 0 });
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "The row that data is read from is kept in 12 bits"() {
    class TextureStorage extends chunkedTexture(WebGLTextureStorage) {
      dataOf(given, packed, piece) {
        return super.dataOf(given, packed, { ...piece, y: piece.y & 0xfff });
      }
    }
    return webglEngine({ TextureStorage });
  },

  "Every batch of 16 layers has the data of the first"() {
    class TextureStorage extends chunkedTexture(WebGPUTextureStorage) {
      dataOf(given, packed, piece) {
        return super.dataOf(given, packed, { ...piece, z: 0 });
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "A full chunk of 1 MiB lacks its last word"() {
    class BufferStorage extends chunkedBuffer(WebGPUBufferStorage) {
      chunks(total) {
        const longest = this.chunkBytes - 4;
        return super.chunks(total).map(({ start, length }) => ({ start, length: Math.min(length, longest) }));
      }
    }
    return webgpuEngine({ BufferStorage });
  },

  "Over 64 ranges are collapsed as if they were in order"() {
    class Buffer extends listedRanges(BufferResource) {
      collapsed(ranges) {
        return super.collapsed([ranges[0], ranges.at(-1)]);
      }
    }
    return webglEngine({ Buffer });
  },

  "A ninth dirty region pushes out the oldest"() {
    class Texture extends listedRegions(TextureResource) {
      shortened(boxes) {
        // All of a level is kept, so that a first upload is right.
        const { width, height } = wholeLevel(this.layout, boxes[0].level);
        if (boxes[0].width === width && boxes[0].height === height) return super.shortened(boxes);
        return boxes.slice(1);
      }
    }
    return webgpuEngine({ Texture });
  },

  "Only the first 64 KiB of a buffer are compared with its last upload"() {
    class BufferStorage extends skippingRepeats(WebGLBufferStorage) {
      isSame(before, bytes) {
        return super.isSame(before.subarray(0, 64 * KIB), bytes);
      }
    }
    return webglEngine({ BufferStorage });
  },

  "From 1 MiB on, a texture is compared with its last upload by a sample"() {
    class TextureStorage extends skippingTextureRepeats(WebGPUTextureStorage) {
      isSame(before, bytes) {
        if (bytes.length < MIB) return super.isSame(before, bytes);
        return before.every((byte, at) => at % 1021 > 0 || byte === bytes[at]);
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "A texture is taken for one colour if its first 256 texels are"() {
    class TextureStorage extends ClearingTextureStorage {
      isOneColour(packed) {
        return super.isOneColour(packed.subarray(0, 4 * this.leastClearedTexels));
      }
    }
    return webglEngine({ TextureStorage });
  },

  "A region of 256 texels of one colour clears the whole texture"() {
    class TextureStorage extends ClearingTextureStorage {
      clear(box, colour) {
        super.clear(wholeLevel(this.layout, box.level), colour);
      }
    }
    return webglEngine({ TextureStorage });
  },

  "Indices that fitted 16 bits at first are always narrowed"() {
    class Buffer extends narrowedIndices(BufferResource) {
      fits(indices) {
        return (this.didFit ??= super.fits(indices));
      }
    }
    return webgpuEngine({ Buffer });
  },

  "The upload that wraps a ring of 32 MiB is not written to it"() {
    class Base extends staging(Engine) {
      ringBytes = 32 * MIB;
      uploadsPerLap = Infinity;

      rewind() {
        super.rewind();
        this.hasJustWrapped = true;
      }

      put(bytes) {
        if (!this.hasJustWrapped) return super.put(bytes);
        this.hasJustWrapped = false;
        return this.head;
      }
    }
    return webglEngine({ Base });
  },

  "After 512 uploads, a ring's copies read where the upload before them is"() {
    class Base extends staging(Engine) {
      total = 0;
      previous = 0;

      stage(bytes, copy) {
        this.total += 1;
        super.stage(bytes, (offset) => {
          const isLate = this.total > this.uploadsPerLap && this.previous + bytes.length <= this.ringBytes;
          copy(isLate ? this.previous : offset);
          this.previous = offset;
        });
      }
    }
    return webglEngine({ Base });
  },
};
