// A resource is unloaded when it is idle, or when too many are resident, until its next draw.

import { TargetResource } from "../../../backends/web/engine-texture.js";

/** Each bound is optional. A draw checks them, but for `timerSeconds`, which needs no draw. */
export const unloading = (
  Engine,
  { mostResident = Infinity, idleFrames = Infinity, idleSeconds = Infinity, timerSeconds },
) =>
  class extends Engine {
    frame = 0;
    /** The frame, time and timer of each resource's last draw. The least recent is first. */
    lastUses = new Map();
    unloaded = new WeakSet();

    draw(resource, through) {
      this.frame += 1;
      for (const [oldest, use] of this.lastUses) {
        if (!this.#isDue(use)) break;
        this.#expire(oldest);
      }
      if (this.unloaded.delete(resource)) this.reload(resource);
      const binding = super.draw(resource, through);
      this.#forget(resource);
      // The host has no copy of an image or of a render target.
      if (!resource.image && !(resource instanceof TargetResource)) this.#remember(resource);
      return binding;
    }

    unload(resource) {
      this.free(resource.storage);
      resource.storage = null;
    }

    reload(resource) {
      resource.prepare(this);
    }

    dispose(resource) {
      this.#forget(resource);
      this.unloaded.delete(resource);
      super.dispose(resource);
    }

    lost() {
      for (const resource of this.lastUses.keys()) this.#forget(resource);
    }

    restore(gpu) {
      this.lost();
      super.restore(gpu);
    }

    #isDue({ frame, time }) {
      return (
        this.lastUses.size > mostResident ||
        this.frame - frame > idleFrames ||
        performance.now() - time >= 1000 * idleSeconds
      );
    }

    #expire(resource) {
      this.#forget(resource);
      this.unloaded.add(resource);
      this.unload(resource);
    }

    #remember(resource) {
      const use = { frame: this.frame, time: performance.now() };
      if (timerSeconds) use.timer = setTimeout(() => this.#expire(resource), 1000 * timerSeconds);
      this.lastUses.set(resource, use);
    }

    #forget(resource) {
      clearTimeout(this.lastUses.get(resource)?.timer);
      this.lastUses.delete(resource);
    }
  };
