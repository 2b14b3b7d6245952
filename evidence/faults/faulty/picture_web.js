// Faults in the JavaScript sprite engine. picture_web.toml has the clause that each one breaks.

import { Atlas, Page } from "../sprites/atlas.js";
import { Batcher, SLOTS } from "../sprites/batcher.js";
import { Engine, spriteEngine } from "../sprites/engine.js";
import { Image } from "../sprites/image.js";
import { during } from "../web-parts.js";

export default {
  "A page that is packed anew does not upload the images that moved"() {
    class Faulty extends Page {
      repack() {
        return during(this, { settle: (image, place) => this.places.set(image, place) }, () =>
          super.repack(),
        );
      }
    }
    return spriteEngine({ Page: Faulty });
  },

  "An image's coordinates are cached until it leaves its page"() {
    class Faulty extends Page {
      cached = new Map();

      coordinates(image) {
        if (!this.cached.has(image)) this.cached.set(image, super.coordinates(image));
        return this.cached.get(image);
      }

      remove(image) {
        super.remove(image);
        this.cached.delete(image);
      }
    }
    return spriteEngine({ Page: Faulty });
  },

  "A page is packed anew under the quads that wait in the batch"() {
    class Faulty extends Engine {
      show(frame) {
        return during(this.atlas, { admit() {} }, () => super.show(frame));
      }

      addSprite(sprite) {
        const { admit } = Atlas.prototype;
        during(this.atlas, { admit }, () => this.atlas.admit(sprite.texture));
        super.addSprite(sprite);
      }
    }
    return spriteEngine({ Engine: Faulty });
  },

  "The last shelf of a page may reach past its bottom by the gutter"() {
    class Faulty extends Page {
      holds(right, bottom) {
        return super.holds(right, bottom - 2 * this.gutter);
      }
    }
    return spriteEngine({ Page: Faulty });
  },

  "A page of an image's own size is left to repeat, which WebGL1 samples as black"() {
    class Faulty extends Page {
      clamp() {
        if (this.gutter) super.clamp();
      }
    }
    return spriteEngine({ Page: Faulty });
  },

  "The gutter is filled only above an image and to its left"() {
    class Faulty extends Page {
      withGutter(image, box) {
        return { ...super.withGutter(image, box), right: box.right, bottom: box.bottom };
      }
    }
    return spriteEngine({ Page: Faulty });
  },

  "An image stays on its page when its filters change"() {
    class Faulty extends Engine {
      setSampling(image, sampling) {
        image.sampling = sampling;
      }
    }
    return spriteEngine({ Engine: Faulty });
  },

  "A redefined image of the same area keeps its cell"() {
    class Faulty extends Engine {
      redefine(image, description) {
        const isAsLarge = description.width * description.height === image.width * image.height;
        if (!isAsLarge) this.atlas.evict(image);
        image.define(description);
      }
    }
    return spriteEngine({ Engine: Faulty });
  },

  "An image keeps only its last dirty box"() {
    class Faulty extends Image {
      mark(box) {
        this.dirty = box;
      }
    }
    return spriteEngine({ Image: Faulty });
  },

  "An image's first data is read from the start of its ArrayBuffer"() {
    class Faulty extends Image {
      define(description) {
        super.define({ ...description, data: description.data.map(({ buffer }) => new Uint8Array(buffer)) });
      }
    }
    return spriteEngine({ Image: Faulty });
  },

  "An update premultiplies the whole image again"() {
    class Faulty extends Image {
      write(change) {
        during(this, { premultiply() {} }, () => super.write(change));
        this.premultiply(this.texels);
        this.mark(this.whole);
      }
    }
    return spriteEngine({ Image: Faulty });
  },

  "A batch's indices are worked out in bytes, and wrap after 64 quads"() {
    class Faulty extends Batcher {
      indices() {
        return super.indices().map((index) => index & 0xff);
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },

  "A quad takes its slot before the full batch is flushed"() {
    class Faulty extends Batcher {
      add(page, ...quad) {
        const slot = this.slots.indexOf(page);
        const slotOf = () => Math.max(super.slotOf(page), slot);
        during(this, { slotOf }, () => super.add(page, ...quad));
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },

  "A fifth page takes the last slot of a batch"() {
    class Faulty extends Batcher {
      endsTheBatch() {
        return this.count === this.capacity;
      }

      slotOf(page) {
        if (this.slots.length === SLOTS && !this.slots.includes(page)) this.slots.pop();
        return super.slotOf(page);
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },

  "The batcher's record of its bindings misses those of an upload"() {
    class Faulty extends Batcher {
      bound = [];

      bind(page, unit) {
        if (this.bound[unit] !== page) super.bind(page, unit);
        this.bound[unit] = page;
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },

  "Blending is not switched on again after a loss"() {
    class Faulty extends Batcher {
      startBlending() {
        if (!this.isBlending) super.startBlending();
        this.isBlending = true;
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },

  "After a loss every slot reads the first texture unit"() {
    class Faulty extends Batcher {
      assignUnits() {
        if (!this.hasUnits) super.assignUnits();
        this.hasUnits = true;
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },

  "The viewport grows with the canvas, and never shrinks"() {
    class Faulty extends Batcher {
      largest = [0, 0];

      begin(...size) {
        super.begin(...size);
        this.largest = size.map((side, axis) => Math.max(side, this.largest[axis]));
        this.gl.viewport(0, 0, ...this.largest);
      }
    }
    return spriteEngine({ Batcher: Faulty });
  },
};
