/**
 * Reads back what one frame had bound. python/profiles/engine/draws.py is its twin.
 *
 * The last draw decides. What `draw` returns counts only where the draws leave room for it: there was none, or one of
 * them used that very object.
 */

import { resourceOf } from "../../../../observe/web/resources.js";
import { failure } from "../../gpu/answers.js";
import { unwatched } from "./watch.js";
import { Unfollowed, Unseen } from "../../steps.js";

/** @import { Binding } from "../../../../observe/web/events.js" */
/** @import { Resource } from "../../../../observe/web/resources.js" */
/** @import { Gpu } from "../../gpu/answers.js" */
/** @import { Bound, Reads } from "./types.js" */
/** @import { Observation } from "../../steps.js" */

const NO_DRAW = "draw() made no draw call on WebGL2 or WebGPU, and returned neither {texture} nor {buffer}";

export class Frame {
  /** The resources that its draws have read, and those that they have drawn into. @type {Set<unknown>} */
  #bound = new Set();
  #rendered = new Set();
  /** What the last draw had bound. @type {Bound[] | undefined} */
  #last;
  /** @type {Promise<Observation> | undefined} */
  #answer;
  #gpu;
  #reads;
  #kind;
  #isThrough;

  /** @param {Gpu} gpu @param {Reads} reads @param {boolean} isThrough A render target. */
  constructor(gpu, reads, isThrough) {
    this.#isThrough = isThrough;
    this.#gpu = gpu;
    this.#reads = reads;
    this.#kind = /** @type {"buffer" | "texture"} */ ("role" in reads ? "buffer" : "texture");
  }

  /** @param {Binding[]} bindings @param {Resource[]} targets */
  noteDraw(bindings, targets) {
    // One that draws a texture into itself makes mip levels.
    if (bindings.some(({ resource }) => resource && targets.includes(resource))) return;
    this.#last = distinct(
      "role" in this.#reads ? buffersIn(bindings, this.#reads.role) : texturesIn(bindings),
    );
    this.#answer = undefined;
    for (const each of this.#last) this.#bound.add(this.#resourceOf(each));
    for (const each of targets) this.#rendered.add(each);
  }

  /** This comes before the engine can change or free what that draw had bound. */
  readLastDraw() {
    return this.#last && (this.#answer ??= this.#read(this.#last));
  }

  /** @param {Bound | undefined} returned @returns {Promise<Observation>} */
  observation(returned) {
    if (returned?.skipped) throw new Error(`the draw was skipped: ${returned.skipped}`);
    if (returned?.[this.#kind] && this.#leavesRoomFor(this.#resourceOf(returned)))
      return this.#read([returned]);
    if (returned?.texture && this.#kind === "texture" && Number(this.#last?.length) > 1)
      throw new Error("no draw of the frame bound the texture that draw() returned");
    const answer = this.readLastDraw();
    if (!answer) throw new Unfollowed(NO_DRAW);
    return this.#last?.some((each) => this.#rendered.has(this.#resourceOf(each)))
      ? asRendered(answer)
      : answer;
  }

  /** @param {Bound} bound */
  #resourceOf(bound) {
    return typeof bound[this.#kind] === "object" ? resourceOf(bound[this.#kind]) : undefined;
  }

  /** @param {Resource | undefined} returned */
  #leavesRoomFor(returned) {
    const last = this.#last ?? [];
    if (this.#kind === "texture" && last.length === 1 && this.#resourceOf(last[0]) === returned) return false;
    // No draw writes the texture into which a multisampled target is resolved.
    return !last.length || this.#isThrough || this.#bound.has(returned) || this.#rendered.has(returned);
  }

  /** Never rejects, since a later draw may make the answer needless. @param {Bound[]} bound */
  #read(bound) {
    const [gpu, reads] = [this.#gpu, this.#reads];
    try {
      this.#requireReadable(bound);
      const buffers = /** @type {import("./types.js").BoundBuffer[]} */ (bound);
      const read = () =>
        "role" in reads ? gpu.readBuffers(buffers, reads) : gpu.readTexture(bound[0], reads);
      return unwatched(read).catch(failure);
    } catch (error) {
      return Promise.resolve(failure(error));
    }
  }

  /** @param {Bound[]} bound */
  #requireReadable(bound) {
    const [kind, reads] = [this.#kind, this.#reads];
    if (!bound.length)
      throw new Unfollowed(`the draw bound no ${"role" in reads ? `${reads.role} ` : ""}${kind}`);
    if (kind === "texture" && bound.length > 1) {
      throw new Unseen(
        `the draw can sample ${bound.length} textures, and which of them it shows is not known.` +
          " Draw with a shader that samples just one, or have draw() return it as {texture}",
      );
    }
    for (const resource of bound.map((each) => this.#resourceOf(each))) {
      if (resource?.kind !== kind)
        throw new Unfollowed(`what the draw bound is no ${kind} of WebGL2 or WebGPU`);
      if (resource.state !== "live") throw new Error(`the draw's ${kind} was ${resource.state}`);
      if (!resource.bytes) throw new Error(`the draw's ${kind} has no storage`);
    }
  }
}

/** It has none of the engine's objects in scope, so that it keeps none alive while it waits. @param {Promise<Observation>} answer */
const asRendered = async (answer) => ({ ...(await answer), rendered: true });

/** @param {Binding[]} bindings @returns {Bound[]} */
function texturesIn(bindings) {
  const sharedSampler = bindings.find(({ sampler, uniform }) => sampler && !uniform)?.sampler;
  return bindings
    .filter(({ resource }) => resource?.kind === "texture")
    .map(({ resource, view, sampler = sharedSampler }) => ({
      texture: resource?.handle.deref(),
      view,
      sampler,
    }));
}

/** @param {Binding[]} bindings @param {string} wanted A role. */
function buffersIn(bindings, wanted) {
  return bindings
    .filter(
      ({ resource, role, isStorage }) =>
        resource && (wanted === "storage" ? role && isStorage : role === wanted),
    )
    .map(({ resource, offset, size }) => ({ buffer: resource?.handle.deref(), offset, size }));
}

/** @param {Record<string, unknown>[]} items @returns {Bound[]} */
function distinct(items) {
  /** @type {(one: Record<string, unknown>, other: Record<string, unknown>) => boolean} */
  const areAlike = (one, other) => Object.keys(one).every((key) => one[key] === other[key]);
  return items.filter((item, index) => items.findIndex((other) => areAlike(item, other)) === index);
}
