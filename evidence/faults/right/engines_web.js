// Engines of other designs than the built-in one, which are right. engines_web.toml has the profiles of each.

import { Engine } from "../../../backends/web/engine.js";
import { WebGLPainter, WebGPUPainter } from "../web-painters.js";
import { webglEngine, webgpuEngine } from "../web-parts.js";

const POOL_SIZE = 8;
const FRAMES_IN_FLIGHT = 2;

function eagerEngine(Painter) {
  return class extends Engine {
    painter = new Painter(this.gpu);

    create(description) {
      return this.#upload(super.create(description));
    }

    update(resource, change) {
      super.update(resource, change);
      this.#upload(resource);
    }

    announce(resource, change) {
      super.announce(resource, change);
      this.#upload(resource);
    }

    draw(resource, through) {
      this.painter?.draw(super.draw(resource, through), (through ?? resource).layout);
    }

    lost() {
      this.painter = null;
    }

    restore(gpu) {
      super.restore(gpu);
      this.painter = new Painter(gpu);
      for (const resource of this.resources) this.#upload(resource);
    }

    close() {
      super.close();
      this.painter?.free();
    }

    #upload(resource) {
      if (this.painter) resource.prepare(this);
      return resource;
    }
  };
}

class PoolingEngine extends Engine {
  frame = 0;
  /** Storage that a frame in flight may still read, oldest first. */
  retired = [];
  pool = [];

  allocateTexture(layout) {
    return this.#reuse(layout) ?? super.allocateTexture(layout);
  }

  allocateBuffer(layout) {
    return this.#reuse(layout) ?? super.allocateBuffer(layout);
  }

  free(storage) {
    this.retired.push({ storage, until: this.frame + FRAMES_IN_FLIGHT });
  }

  draw(resource, through) {
    this.frame += 1;
    while (this.retired[0]?.until <= this.frame) this.pool.push(this.retired.shift().storage);
    while (this.pool.length > POOL_SIZE) this.pool.shift().free();
    return super.draw(resource, through);
  }

  restore(gpu) {
    super.restore(gpu);
    [this.retired, this.pool] = [[], []];
  }

  close() {
    super.close();
    for (const { storage } of this.retired.splice(0)) storage.free();
    for (const storage of this.pool.splice(0)) storage.free();
  }

  #reuse(layout) {
    const at = this.pool.findIndex((storage) => JSON.stringify(storage.layout) === JSON.stringify(layout));
    return at < 0 ? null : this.pool.splice(at, 1)[0];
  }
}

export default {
  "An engine uploads at once, and really draws": () => ({
    ...webglEngine({ Base: eagerEngine(WebGLPainter) }),
    ...webgpuEngine({ Base: eagerEngine(WebGPUPainter) }),
  }),

  "An engine has a bounded pool, and frees two frames late": () => ({
    ...webglEngine({ Base: PoolingEngine }),
    ...webgpuEngine({ Base: PoolingEngine }),
  }),
};
