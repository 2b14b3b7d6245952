// Changes are uploaded one by one, and not as their bounds, until there are too many.

import { boundingBox, readBox } from "../../../backends/web/texels.js";

export const listedRanges = (Buffer) =>
  class extends Buffer {
    mostRanges = 64;
    ranges = [];

    keep(span, bytes) {
      this.bytes.set(bytes, span.start);
      this.ranges.push(span);
      if (this.ranges.length > this.mostRanges) this.ranges = this.collapsed(this.ranges);
    }

    collapsed(ranges) {
      const [starts, ends] = [ranges.map(({ start }) => start), ranges.map(({ end }) => end)];
      return [{ start: Math.min(...starts), end: Math.max(...ends) }];
    }

    prepare(engine) {
      const ranges = this.ranges.splice(0);
      // New storage gets everything.
      if (this.storage) for (const span of ranges) this.upload(this.storage, span);
      return super.prepare(engine);
    }
  };

export const listedRegions = (Texture) =>
  class extends Texture {
    mostRegions = 8;
    /** The boxes within `dirty`, by level. The constructor's own are whole levels, and need no list. */
    regions = new Map();

    markDirty(box) {
      const earlier = this.dirty.get(box.level);
      super.markDirty(box);
      if (!this.regions) return;
      const boxes = earlier ? [...(this.regions.get(box.level) ?? [earlier]), box] : [box];
      this.regions.set(box.level, boxes.length > this.mostRegions ? this.shortened(boxes) : boxes);
    }

    /** Joins the two oldest. */
    shortened([first, second, ...others]) {
      return [boundingBox(first, second), ...others];
    }

    upload(storage) {
      if (!this.image) {
        for (const [level, boxes] of this.regions) {
          for (const box of boxes) storage.write(box, readBox(this.layout, this.texels[level], box));
          this.dirty.delete(level);
        }
      }
      this.regions.clear();
      super.upload(storage);
    }
  };
