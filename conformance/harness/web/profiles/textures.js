/** Performs the steps that the texture and cache profiles share, on the target's Texture. */

import { fromHex } from "../steps.js";

/** @import { Step } from "../steps.js" */

/** @type {Record<string, unknown>} */
const SPECIAL_VALUES = { undefined, NaN, Infinity };

/**
 * @param {Step} fields
 * @returns {any}
 */
function decoded(fields) {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, value?.$ ? SPECIAL_VALUES[value.$] : value]),
  );
}

export class Textures {
  /** @type {Map<string, any>} */
  byName = new Map();
  /** @type {Map<string, any>} */
  sources = new Map();
  /** @type {any[]} */
  #made = [];

  /** @param {any} Texture */
  constructor(Texture) {
    this.Texture = Texture;
  }

  /** @param {Step} step */
  perform(step) {
    const { op, texture: name } = step;
    const source = this.sources.get(name);
    if (op === "create" || op === "assign") {
      this.#takeSource(step);
    } else if (op === "mark" || op === "paint") {
      if (step.data)
        paint(
          source,
          step.region ?? { x: 0, y: 0, width: source.width, height: source.height },
          fromHex(step.data),
        );
      for (let left = op === "mark" ? (step.times ?? 1) : 0; left > 0; left--) this.#mark(step);
    } else if (op === "set") {
      for (const [field, value] of Object.entries(step.fields)) {
        if (value === null) delete source[field];
        else source[field] = value;
      }
    } else if (op === "dispose") {
      this.byName.get(name).dispose();
    }
  }

  close() {
    for (const texture of this.#made) {
      try {
        texture.dispose();
      } catch {
        // A dispose that throws is judged where a program calls it.
      }
    }
  }

  /** @param {Step} step */
  #mark({ texture, region }) {
    this.byName.get(texture).markDirty(...(region ? [decoded(region)] : []));
  }

  /** @param {Step} step */
  #takeSource({ op, texture: name, source: fields, sourceOf }) {
    const source = fields ? decoded(fields) : this.sources.get(sourceOf);
    if (typeof source.data === "string") source.data = fromHex(source.data);
    if (op === "create") {
      this.byName.set(name, new this.Texture(source));
      this.#made.push(this.byName.get(name));
    } else {
      this.byName.get(name).source = source;
    }
    this.sources.set(name, source);
  }
}

/**
 * @param {any} source
 * @param {Step} region
 * @param {Uint8Array} texels
 */
function paint(source, { x, y, z = 0, width, height }, texels) {
  for (let row = 0; 4 * width * row < texels.length; row++) {
    const down = (z + Math.floor(row / height)) * source.height + y + (row % height);
    source.data.set(texels.subarray(4 * width * row, 4 * width * (row + 1)), 4 * (down * source.width + x));
  }
}
