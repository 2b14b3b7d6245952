// Faults in how the web engines lay out an upload. layout_web.toml has the clause that each one breaks.

import { BufferResource } from "../../../backends/web/engine-buffer.js";
import { TextureResource } from "../../../backends/web/engine-texture.js";
import { BLOCKS } from "../../../backends/web/formats.js";
import { packing } from "../../../backends/web/texels.js";
import { WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";
import { WebGPUTextureStorage } from "../../../backends/web/webgpu-storage.js";
import { during, webglEngine, webgpuEngine } from "../web-parts.js";

/** WebGL storage that uploads an array with the alignment that `choose(layout, box)` returns. */
function alignedBy(choose) {
  return class extends WebGLTextureStorage {
    write(box, packed) {
      const unpacking = (state, upload) =>
        super.unpacking({ ...state, alignment: choose(this.layout, box) }, upload);
      during(this, { unpacking }, () => super.write(box, packed));
    }
  };
}

export default {
  "The last two faces of a cube map are swapped"() {
    class TextureStorage extends WebGLTextureStorage {
      faceTarget(face) {
        return super.faceTarget(face < 4 ? face : 9 - face);
      }
    }
    return webglEngine({ TextureStorage });
  },

  "Rows of RGB8 are read at an alignment of 4"() {
    // The staging array is longer than the data, so WebGL reads on instead of refusing.
    class TextureStorage extends alignedBy(({ format }) => (format === "rgb8unorm" ? 4 : 1)) {
      writeFace(target, box, packed) {
        if (this.layout.format !== "rgb8unorm") return super.writeFace(target, box, packed);
        const staging = new Uint8Array(4 * box.width * box.height);
        staging.set(packed);
        super.writeFace(target, box, staging);
      }
    }
    return webglEngine({ TextureStorage });
  },

  "The alignment of a 3D texture is not worked out from the bytes of a row": () =>
    webglEngine({
      TextureStorage: alignedBy(({ dimension, format }, box) => {
        const { byteLength } = packing(format, { ...box, layers: 1 });
        return dimension === "3d" ? [8, 4, 2, 1].find((alignment) => byteLength % alignment === 0) : 1;
      }),
    }),

  "Array textures keep the default alignment": () =>
    webglEngine({ TextureStorage: alignedBy(({ dimension }) => (dimension === "array" ? 4 : 1)) }),

  "Signed 8-bit texels are stored as unsigned"() {
    class TextureStorage extends WebGPUTextureStorage {
      constructor(device, layout) {
        super(device, { ...layout, format: layout.format.replace("snorm", "unorm") });
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "Layered textures lose their sRGB format"() {
    class TextureStorage extends WebGLTextureStorage {
      constructor(gl, layout) {
        super(
          gl,
          layout.dimension === "2d" ? layout : { ...layout, format: layout.format.replace("-srgb", "") },
        );
      }
    }
    return webglEngine({ TextureStorage });
  },

  "A compressed level that is smaller than a block is copied at its own size"() {
    class TextureStorage extends WebGPUTextureStorage {
      write(box, packed) {
        if (box.width >= BLOCKS[this.layout.format].width) return super.write(box, packed);
        const destination = { texture: this.texture, mipLevel: box.level, origin: [box.x, box.y, box.z] };
        const size = [box.width, box.height, box.layers];
        this.device.queue.writeTexture(destination, packed, packing(this.layout.format, box), size);
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "An update of one layer of an array goes to layer 0"() {
    class TextureStorage extends WebGPUTextureStorage {
      write(box, packed) {
        super.write(this.layout.dimension === "array" ? { ...box, z: 0 } : box, packed);
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "Only the last face that was updated is uploaded"() {
    class Texture extends TextureResource {
      markDirty(box) {
        if (this.layout.dimension === "cube" && this.binding) this.dirty.delete(box.level);
        super.markDirty(box);
      }
    }
    return webglEngine({ Texture });
  },

  "An update of a supplied level is written to level 0"() {
    class Texture extends TextureResource {
      update(change) {
        super.update({ ...change, level: 0 });
      }
    }
    return webglEngine({ Texture });
  },

  "An update of a supplied level is never uploaded"() {
    class Texture extends TextureResource {
      markDirty(box) {
        if (box.level === 0 || !this.binding) super.markDirty(box);
      }
    }
    return webgpuEngine({ Texture });
  },

  "Levels are generated only for a texture's first picture"() {
    class TextureStorage extends WebGLTextureStorage {
      generateMips() {
        if (!this.hasMips) super.generateMips();
        this.hasMips = true;
      }
    }
    return webglEngine({ TextureStorage });
  },

  "Levels are generated only for the first layer of an array"() {
    class TextureStorage extends WebGPUTextureStorage {
      generateMips() {
        if (this.layout.dimension !== "array") return super.generateMips();
        const { format, mipLevelCount } = this.texture;
        const createView = this.texture.createView.bind(this.texture);
        const texture = { format, mipLevelCount, depthOrArrayLayers: 1, createView };
        during(this, { texture }, () => super.generateMips());
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "The wrap of the third axis is that of the first"() {
    class TextureStorage extends WebGPUTextureStorage {
      bind({ wrap: [u, v], ...filters }) {
        return super.bind({ ...filters, wrap: [u, v, u] });
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "An offset in elements is taken as bytes"() {
    class Buffer extends BufferResource {
      spanOf(change) {
        return super.spanOf(
          change.unit === "bytes" ? change : { ...change, unit: "bytes", byteOffset: change.offset },
        );
      }
    }
    return webglEngine({ Buffer });
  },

  "The end of a buffer's range is rounded down to a whole word"() {
    class Buffer extends BufferResource {
      upload(storage, { start, end }) {
        super.upload(storage, { start, end: end - (end % 4) });
      }
    }
    return webgpuEngine({ Buffer });
  },

  "A render target is not drawn into again while its texture stays the same object"() {
    class TextureStorage extends WebGPUTextureStorage {
      copyFrom(source) {
        if (source !== this.lastSource) super.copyFrom(source);
        this.lastSource = source;
      }
    }
    return webgpuEngine({ TextureStorage });
  },
};
