// Faults in how optimised web engines keep storage. Each shows only from some size, count or age on.
// optimised_storage_web.toml has the clause that each one breaks.

import { BufferResource } from "../../../backends/web/engine-buffer.js";
import { Engine } from "../../../backends/web/engine.js";
import { Slot, withArena } from "../optimised/arena.js";
import { byFirstVertex, drawWebGLVertex } from "../optimised/first-vertex.js";
import { pooling } from "../optimised/pool.js";
import { unloading } from "../optimised/residency.js";
import { reusing } from "../optimised/reuse.js";
import { KIB, MIB, storageBytes } from "../optimised/sizes.js";
import { during, webglEngine, webgpuEngine } from "../web-parts.js";

export default {
  "A slot in an arena's second block of 16 KiB is drawn from the first"() {
    class Base extends withArena(Engine) {
      blockBytes = 16 * KIB;
      largestSlot = 4 * KIB;

      draw(resource, through) {
        const binding = super.draw(resource, through);
        if (!(resource.storage instanceof Slot)) return binding;
        const [first] = this.blocksFor(resource.layout.role);
        return { ...binding, ...first.storage.bind() };
      }
    }
    return webgpuEngine({ Base });
  },

  "The first vertex in an arena is kept in 12 bits"() {
    class Base extends byFirstVertex(withArena(Engine), drawWebGLVertex) {
      firstVertex(offset) {
        return super.firstVertex(offset) & 0xfff;
      }
    }
    return webglEngine({ Base });
  },

  "The pool is bounded for each layout, but not as a whole"() {
    class Base extends pooling(Engine) {
      trim() {
        const layouts = this.pool.map(({ layout }) => JSON.stringify(layout));
        if (layouts.filter((layout) => layout === layouts.at(-1)).length > this.mostPooled) super.trim();
      }
    }
    return webgpuEngine({ Base });
  },

  "Storage of over 1 MiB is neither pooled nor freed"() {
    class Base extends pooling(Engine) {
      free(storage) {
        if (storageBytes(storage.layout) <= MIB) super.free(storage);
      }
    }
    return webglEngine({ Base });
  },

  "A texture of 256 KiB that keeps its storage when redefined keeps its texels too"() {
    class Base extends reusing(Engine) {
      overwrite(resource) {
        super.overwrite(resource);
        if (resource instanceof BufferResource) return;
        if (storageBytes(resource.layout) >= 256 * KIB) resource.dirty.clear();
      }
    }
    return webglEngine({ Base });
  },

  "A texture that was pushed out of 128 resident ones comes back empty"() {
    class Base extends unloading(Engine, { mostResident: 128 }) {
      reload(resource) {
        if (resource instanceof BufferResource) super.reload(resource);
        else during(resource, { markDirty() {} }, () => super.reload(resource));
      }
    }
    return webglEngine({ Base });
  },

  "A texture that was idle for 1,000 frames comes back without its generated levels"() {
    class Base extends unloading(Engine, { idleFrames: 1000 }) {
      reload(resource) {
        during(resource, { generatesMips: false }, () => super.reload(resource));
      }
    }
    return webgpuEngine({ Base });
  },

  "Storage that was idle for 600 frames is freed, and still drawn with"() {
    class Base extends unloading(Engine, { idleFrames: 600 }) {
      unload(resource) {
        this.free(resource.storage);
      }
    }
    return webgpuEngine({ Base });
  },

  "A buffer that was idle for a minute comes back without its updates"() {
    class Base extends unloading(Engine, { idleSeconds: 60 }) {
      reload(resource) {
        if (resource instanceof BufferResource) resource.bytes.set(resource.array);
        super.reload(resource);
      }
    }
    return webglEngine({ Base });
  },

  "A texture that was idle for 30 minutes loses the host's copy too"() {
    class Base extends unloading(Engine, { timerSeconds: 30 * 60 }) {
      unload(resource) {
        super.unload(resource);
        resource.texels?.forEach((level) => level.fill(0));
      }
    }
    return webgpuEngine({ Base });
  },
};
