// Faults in the web engines' render targets, copies and read-back, and in what they keep besides storage.

import { TextureResource } from "../../../backends/web/engine-texture.js";
import { Engine } from "../../../backends/web/engine.js";
import { WebGLBufferStorage, WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";
import { WebGPUBufferStorage, WebGPUTextureStorage } from "../../../backends/web/webgpu-storage.js";
import { webglEngine, webgpuEngine } from "../web-parts.js";

/** A WebGL engine whose storage does not free this attachment. */
function forgetting(attachment) {
  class TextureStorage extends WebGLTextureStorage {
    free() {
      this.attachments[attachment] = null;
      super.free();
    }
  }
  return webglEngine({ TextureStorage });
}

/** An engine that calls `leak` with itself at each draw. */
const leakingAtEachDraw = (leak) =>
  class extends Engine {
    kept = [];

    draw(resource, through) {
      this.kept.push(leak(this));
      return super.draw(resource, through);
    }
  };

export default {
  "A multisampled target keeps its renderbuffer": () => forgetting("samples"),

  "A target keeps its depth renderbuffer": () => forgetting("depth"),

  "A multisampled target is never resolved"() {
    class TextureStorage extends WebGPUTextureStorage {
      copyFrom(source) {
        if (!this.attachments.samples) super.copyFrom(source);
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "A copy lands at the place that it was taken from"() {
    class Texture extends TextureResource {
      copyFrom(source, region) {
        super.copyFrom(source, { ...region, y: Math.min(region.y, region.sourceY) });
      }
    }
    return webglEngine({ Texture });
  },

  "A target is read back from a cache that a draw does not clear"() {
    class TextureStorage extends WebGLTextureStorage {
      read() {
        return (this.cached ??= super.read());
      }
    }
    return webglEngine({ TextureStorage });
  },

  "A storage buffer takes only its first write"() {
    class BufferStorage extends WebGPUBufferStorage {
      write(offset, bytes) {
        if (!this.isWritten) super.write(offset, bytes);
        this.isWritten = this.layout.role === "storage";
      }
    }
    return webgpuEngine({ BufferStorage });
  },

  "A draw on a lost context checks its framebuffer, and throws"() {
    class Base extends Engine {
      draw(resource, through) {
        const gl = this.gpu;
        if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_UNSUPPORTED)
          throw new Error("incomplete");
        return super.draw(resource, through);
      }
    }
    return webglEngine({ Base });
  },

  "The vertex array of an index buffer is kept"() {
    const vertexArrays = new WeakMap();
    class BufferStorage extends WebGLBufferStorage {
      constructor(gl, layout) {
        super(gl, layout);
        if (layout.role === "index") vertexArrays.set(gl, [vertexArrays.get(gl), gl.createVertexArray()]);
      }
    }
    return webglEngine({ BufferStorage });
  },

  "A cache of samplers never has a hit": () =>
    webgpuEngine({ Base: leakingAtEachDraw(({ gpu }) => gpu.createSampler()) }),

  "The commands of every frame are kept": () =>
    webglEngine({ Base: leakingAtEachDraw(() => Array(4096).fill(0.5)) }),

  "A closed engine still listens to the window"() {
    class Base extends Engine {
      constructor(gpu, parts) {
        super(gpu, parts);
        addEventListener("resize", () => (this.frame = undefined));
      }
    }
    return webglEngine({ Base });
  },
};
