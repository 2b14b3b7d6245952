// Small buffers of one role share large blocks, and a draw selects one by its offset.

import { KIB, aligned } from "./sizes.js";

/** The coarsest that an API asks of a uniform buffer's offset. */
const ALIGNMENT = 256;

class Block {
  /** The size of each slot, by its offset. */
  taken = new Map();

  constructor(storage) {
    this.storage = storage;
  }

  firstGap(size) {
    let start = 0;
    for (const [offset, taken] of [...this.taken].sort(([one], [other]) => one - other)) {
      if (offset - start >= size) return start;
      start = offset + taken;
    }
    return start + size <= this.storage.layout.byteLength ? start : null;
  }
}

export class Slot {
  constructor(block, offset) {
    this.block = block;
    this.offset = offset;
  }

  write(offset, bytes) {
    this.block.storage.write(this.offset + offset, bytes);
  }

  bind() {
    return { ...this.block.storage.bind(), offset: this.offset };
  }
}

export const withArena = (Engine) =>
  class extends Engine {
    blockBytes = 256 * KIB;
    largestSlot = 64 * KIB;
    blocks = new Set();

    allocateBuffer(layout) {
      if (layout.byteLength > this.largestSlot) return super.allocateBuffer(layout);
      const size = aligned(layout.byteLength, ALIGNMENT);
      for (const block of this.blocksFor(layout.role)) {
        const offset = block.firstGap(size);
        if (offset !== null) return this.take(block, offset, size);
      }
      const block = new Block(super.allocateBuffer({ role: layout.role, byteLength: this.blockBytes }));
      this.blocks.add(block);
      return this.take(block, 0, size);
    }

    blocksFor(role) {
      return [...this.blocks].filter(({ storage }) => storage.layout.role === role);
    }

    take(block, offset, size) {
      block.taken.set(offset, size);
      return new Slot(block, offset);
    }

    free(storage) {
      if (!(storage instanceof Slot)) return super.free(storage);
      const { block, offset } = storage;
      block.taken.delete(offset);
      if (block.taken.size > 0) return;
      this.blocks.delete(block);
      super.free(block.storage);
    }

    restore(gpu) {
      super.restore(gpu);
      this.blocks.clear();
    }
  };
