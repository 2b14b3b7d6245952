// Faults in what the web engines free. lifetime_web.toml has the clause that each one breaks.

import { TargetResource, TextureResource } from "../../../backends/web/engine-texture.js";
import { Engine } from "../../../backends/web/engine.js";
import { WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";
import { SharingEngine, webglEngine, webgpuEngine } from "../web-parts.js";

/** An engine that leaves the old storage behind when it redefines a resource of this type. */
function keepingReplaced(type) {
  return class extends Engine {
    redefine(resource, description) {
      if (description.type === type) resource.storage = null;
      return super.redefine(resource, description);
    }
  };
}

export default {
  "Disposing of a texture frees nothing"() {
    class TextureStorage extends WebGLTextureStorage {
      free() {}
    }
    return webglEngine({ TextureStorage });
  },

  "A disposed render target is left to the garbage collector"() {
    class Base extends Engine {
      dispose(resource) {
        if (resource instanceof TargetResource) resource.storage = null;
        super.dispose(resource);
      }
    }
    return webgpuEngine({ Base });
  },

  "The storage of a resized texture is kept": () => webgpuEngine({ Base: keepingReplaced("texture") }),

  "The storage of a resized buffer is kept": () => webglEngine({ Base: keepingReplaced("buffer") }),

  "Each new image gets new storage, and the old is kept"() {
    class Texture extends TextureResource {
      update(change) {
        if (change.image) this.storage = null;
        super.update(change);
      }
    }
    return webgpuEngine({ Texture });
  },

  "Closing the engine frees its textures but not its buffers"() {
    class Base extends Engine {
      close() {
        for (const resource of this.resources)
          if (resource instanceof TextureResource) this.dispose(resource);
      }
    }
    return webgpuEngine({ Base });
  },

  "Disposing of one texture frees the storage that it shares with another": () =>
    webgpuEngine({ Base: SharingEngine }),

  "A map of bindings keeps disposed textures"() {
    class Base extends Engine {
      bindings = new Map();

      draw(resource, through) {
        const binding = super.draw(resource, through);
        if (resource instanceof TextureResource) this.bindings.set(resource, binding);
        return binding;
      }
    }
    return webgpuEngine({ Base });
  },

  "A listener for the context's loss keeps a disposed buffer's data"() {
    class Base extends Engine {
      listening = new AbortController();

      create(description) {
        const resource = super.create(description);
        if (description.type === "buffer") {
          const { signal } = this.listening;
          const { array } = resource;
          this.gpu.canvas.addEventListener("webglcontextlost", () => (this.lostBytes = array.length), {
            signal,
          });
        }
        return resource;
      }

      close() {
        this.listening.abort();
        super.close();
      }
    }
    return webglEngine({ Base });
  },

  "Disposing of a texture that was never drawn throws"() {
    class Base extends Engine {
      dispose(resource) {
        if (resource instanceof TextureResource && !resource.storage) this.free(resource.storage);
        super.dispose(resource);
      }
    }
    return webgpuEngine({ Base });
  },

  "A restore deletes the objects of the lost context"() {
    class Base extends Engine {
      restore(gpu) {
        for (const { storage } of this.resources) if (storage) this.free(storage);
        super.restore(gpu);
      }
    }
    return webglEngine({ Base });
  },
};
