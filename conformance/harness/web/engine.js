/** Runs a program of the content or lifetime profile: performs each step, and observes it. */

import { resourceOf } from "../../observe/web/resources.js";
import { CacheBridge } from "./engine-bridge.js";
import { retainedAmong } from "./engine-holdings.js";
import { EngineSteps } from "./engine-steps.js";
import { EngineWatch, unwatched } from "./engine-watch.js";
import { nextTask, noteError, performAll } from "./steps.js";

/** @import { Binding } from "../../observe/web/events.js" */
/** @import { Bound, BoundBuffer, Engine, EngineStep, Handle, Reads } from "./engine-types.js" */
/** @import { Observation } from "./steps.js" */
/** @typedef {import("./webgl-host.js").WebGLHost | import("./webgpu-host.js").WebGPUHost} Host */
/** @typedef {{textures: Bound[], buffers: BoundBuffer[]}} Drawn */

/** @param {(handle: Handle) => Engine | Promise<Engine>} makeEngine @param {Host} host @param {EngineStep[]} steps */
export async function runEngine(makeEngine, host, steps) {
  await host.open(steps);
  const program = new Program(makeEngine, host);
  const observations = await performAll(steps, (step, seen) =>
    program.observe(/** @type {EngineStep} */ (step), seen),
  );
  await program.end();
  host.close(program.hasLateExtension);
  return observations;
}

class Program {
  #watch = (EngineWatch.current = new EngineWatch());
  /** The answers that the GPU still owes, in order, each with the observation that it completes. */
  #owed = /** @type {[Observation, Promise<Observation>][]} */ ([]);
  /** @type {Observation} */
  #seen = {};
  /** @type {((bound: Bound | undefined, isIdle: boolean) => void) | null} */
  #onFrame = null;
  /** @type {EngineSteps | undefined} */
  #steps;
  /** @type {CacheBridge | undefined} */
  #bridge;
  #extensionsAtStart = 0;
  #makeEngine;
  #host;

  /** @param {(handle: Handle) => Engine | Promise<Engine>} makeEngine @param {Host} host */
  constructor(makeEngine, host) {
    this.#makeEngine = makeEngine;
    this.#host = host;
    this.#watch.onUse = (handle) => host.follow(handle);
  }

  /** Whether the engine has enabled an extension since it was made. */
  get hasLateExtension() {
    return this.#watch.extensions.size > this.#extensionsAtStart;
  }

  /** @param {EngineStep} step @param {Observation} seen */
  async observe(step, seen) {
    const watch = this.#watch;
    this.#seen = seen;
    watch.hasUsedFreed = false;
    try {
      const steps = (this.#steps ??= await this.#start());
      if (step.op === "draw" && step.reads) this.#readTheDraw(step.reads);
      if (step.op === "repeat") steps.hasSettled = this.#measureCycles(step.untilSteady);
      // Closing may destroy the device with the answers that it owes, and a read holds its texture until then.
      if (step.op === "close" || step.op === "collect") await this.#collectAnswers();
      await steps.perform(step);
      if (step.op === "collect") seen.retained = await retainedAmong(steps.holdings);
      if (step.op === "close") {
        await this.#letTheEngineCatchUp();
        ({ bytes: seen.leftBytes, objects: seen.leftObjects } = watch.live());
      } else if (this.#host.isLostByAccident()) {
        throw new Error("the context or device was lost, though no step asked for that");
      }
    } finally {
      if (["draw", "repeat", "idle", "collect"].includes(step.op)) seen.freed = watch.hasUsedFreed;
      this.#onFrame = watch.onDraw = watch.beforeWrite = null;
      this.#takeErrors();
    }
  }

  async end() {
    await this.#collectAnswers();
    try {
      await this.#steps?.end();
      this.#bridge?.disposeOfTheRest();
    } catch (error) {
      // This is judged where a program closes or disposes.
      console.error(error);
    }
    EngineWatch.current = null;
  }

  async #start() {
    const host = this.#host;
    const engine = await this.#makeEngine(host.given);
    if (engine instanceof CacheBridge) this.#bridge = engine;
    this.#extensionsAtStart = this.#watch.extensions.size;
    // A new engine may try out what the driver can do, and handle the errors.
    this.#watch.takenErrors.length = 0;
    const gpu = {
      get handle() {
        return host.given;
      },
      lose: async () => {
        this.#takeErrors();
        await this.#collectAnswers();
        await host.lose();
      },
      restore: () => host.restore(),
    };
    return new EngineSteps(engine, gpu, async (bound, isIdle) => {
      for (const object of [bound?.texture, bound?.buffer])
        if (typeof object === "object") this.#watch.noteUse(resourceOf(object));
      if (isIdle) await this.#letTheEngineCatchUp();
      this.#onFrame?.(bound, isIdle);
    });
  }

  /** An engine may free storage when the GPU is done with it. That must not depend on the machine's speed. */
  async #letTheEngineCatchUp() {
    const watch = this.#watch;
    await Promise.allSettled(watch.waits.splice(0));
    if (watch.hasFenced && "finish" in this.#host) await this.#host.finish();
    watch.hasFenced = false;
    await nextTask();
  }

  /** Gives what tells whether the last `untilSteady` cycles had no new peak. @param {number} [untilSteady] */
  #measureCycles(untilSteady) {
    let steady = 0;
    const seen = Object.assign(this.#seen, {
      liveBytes: /** @type {number[]} */ ([]),
      liveObjects: /** @type {number[]} */ ([]),
    });
    this.#onFrame = (_, isIdle) => {
      if (!isIdle) return;
      const { bytes, objects } = this.#watch.live();
      const isPeak = bytes > Math.max(...seen.liveBytes) || objects > Math.max(...seen.liveObjects);
      steady = isPeak ? 0 : steady + 1;
      seen.liveBytes.push(bytes);
      seen.liveObjects.push(objects);
    };
    return () => steady === untilSteady;
  }

  /** What the last draw had bound is read before the engine can change or free it. @param {Reads} reads */
  #readTheDraw(reads) {
    /** @type {Drawn | undefined} */
    let drawn;
    /** @type {Promise<Observation> | undefined} */
    let answer;
    const readLastDraw = () => drawn && (answer ??= this.#read(drawn, reads));
    this.#watch.onDraw = (bindings) => ([drawn, answer] = [drawnWith(bindings, reads), undefined]);
    this.#watch.beforeWrite = readLastDraw;
    this.#onFrame = (bound) => {
      if (bound?.skipped) throw new Error(`the draw was skipped: ${bound.skipped}`);
      const { texture, buffer, offset } = bound ?? {};
      const returned = {
        textures: bound && texture ? [bound] : [],
        buffers: buffer ? [{ buffer, offset }] : [],
      };
      const read = texture || buffer ? this.#read(returned, reads) : readLastDraw();
      if (!read)
        throw new Error(
          "draw() made no draw call on WebGL2 or WebGPU, and returned neither {texture} nor {buffer}",
        );
      this.#takeErrors();
      this.#owed.push([this.#seen, read]);
    };
  }

  /** Never rejects, since a later draw may make the answer needless. @param {Drawn} drawn @param {Reads} reads */
  async #read({ textures, buffers }, reads) {
    /** @type {Observation} */
    const failure = {};
    try {
      const objects =
        "role" in reads ? buffers.map(({ buffer }) => buffer) : textures.map(({ texture }) => texture);
      const kind = "role" in reads ? "buffer" : "texture";
      if (kind === "texture" && objects.length > 1)
        throw new Error(`the draw must bind one texture, not ${objects.length}`);
      if (!objects.length)
        throw new Error(`the draw bound no ${"role" in reads ? `${reads.role} buffer` : kind}`);
      for (const object of objects) {
        const resource = typeof object === "object" ? resourceOf(object) : undefined;
        if (resource?.kind !== kind) throw new Error(`what the draw bound is no ${kind} of the API`);
        if (resource.state !== "live") throw new Error(`the draw's ${kind} was ${resource.state}`);
        if (!resource.bytes) throw new Error(`the draw's ${kind} has no storage`);
      }
      const host = this.#host;
      return await unwatched(() =>
        "role" in reads ? host.readBuffers(buffers, reads) : host.readTexture(textures[0], reads),
      );
    } catch (error) {
      noteError(failure, error);
      return failure;
    }
  }

  #takeErrors() {
    for (const taken of [...this.#watch.takenErrors.splice(0), unwatched(() => this.#host.takeError())])
      this.#owed.push([this.#seen, taken.then((error) => ({ error }))]);
  }

  /** The first error of a step stands, since any other may follow from it. */
  async #collectAnswers() {
    unwatched(() => this.#host.sendForAnswers());
    for (const [seen, answer] of this.#owed.splice(0)) {
      const { error, ...fields } = await answer;
      Object.assign(seen, fields);
      if (error) seen.error ??= error;
    }
  }
}

/** @param {Binding[]} bindings @param {Reads} reads @returns {Drawn} */
function drawnWith(bindings, reads) {
  const sharedSampler = bindings.find(({ sampler, uniform }) => sampler && !uniform)?.sampler;
  const textures = bindings
    .filter(({ resource }) => resource?.kind === "texture")
    .map(({ resource, view, sampler = sharedSampler }) => ({
      texture: resource?.handle.deref(),
      view,
      sampler,
    }));
  const buffers = bindings
    .filter(({ resource, role }) => resource && "role" in reads && role === reads.role)
    .map(({ resource, offset, size }) => ({ buffer: resource?.handle.deref(), offset, size }));
  return { textures: distinct(textures), buffers: distinct(buffers) };
}

/** @template {Record<string, unknown>} T @param {T[]} items */
function distinct(items) {
  const areAlike = (/** @type {T} */ one, /** @type {T} */ other) =>
    Object.keys(one).every((key) => one[key] === other[key]);
  return items.filter((item, index) => items.findIndex((other) => areAlike(item, other)) === index);
}
