/** Performs the steps of a program on an engine. It watches nothing and reads nothing back. */

import { advanceClocks } from "../../clocks.js";
import { EngineResource, callEngine } from "./resource.js";
import { noteStep } from "../../progress.js";

/** @import { Adapter } from "gpuconform" */
/** @import { Holdings } from "./holdings.js" */
/** @import { Bound, Definition, Engine, EngineStep, Losable, ShowStep, SpriteStep, TextureStep } from "./types.js" */

/** @type {TextureStep} */
const IDLE_TEXTURE = {
  op: "texture",
  name: "the idle texture",
  redefines: false,
  dimension: "2d",
  format: "rgba8unorm",
  width: 1,
  height: 1,
  layers: 1,
  mipmaps: "none",
  flipY: false,
  premultiply: false,
  sampling: { filter: "nearest", minFilter: "nearest", wrap: Array(3).fill("clamp-to-edge") },
  source: "array",
  data: ["ffffffff"],
  sourceOf: null,
  array: "Uint8Array",
  block: [1, 1, 4],
  inPlace: false,
};

/** Of a frame that stands for a draw. It never changes, so that no cycle resizes the engine's own targets. */
const SIDE = 16;

/** With those that are repeated. @param {EngineStep[]} program */
export const stepsIn = (program) => program.flatMap((step) => (step.op === "repeat" ? step.steps : step));

/** One that no engine has used. @param {EngineStep[]} program */
export const wantsANewContext = (program) =>
  program.length > 0 && ("newContext" in program[0] || program.some((step) => "collect" in step));

export class EngineSteps {
  /** Of every resource so far, disposed of or not. @type {Holdings[]} */
  holdings = [];
  /** @type {Map<string, EngineResource>} */
  #resources = new Map();
  /** @type {Engine | Adapter | null} */
  #engine;
  #gpu;
  #afterFrame;
  /** Whether a repeat may end early. It is asked after each cycle. @type {() => boolean} */
  hasSettled = () => false;
  /** If set, a draw is a frame of one sprite. It gets the frame, and what has the engine show it. @type {((step: ShowStep, show: () => unknown) => Promise<void>) | null} */
  showing = null;
  /** If not, the application disposes of every resource first. */
  freesOnClose = true;

  /**
   * @param {Engine | Adapter} engine
   * @param {Losable} gpu
   * @param {(bound: Bound | undefined, isIdle: boolean) => unknown} [afterFrame] Gets what each draw returned.
   */
  constructor(engine, gpu, afterFrame = () => {}) {
    this.#engine = engine;
    this.#gpu = gpu;
    this.#afterFrame = afterFrame;
  }

  /** Gives the observation of a read-back. @param {EngineStep} step */
  async perform(step) {
    await noteStep();
    if (step.op === "readBack") return this.#resource(step.name).readBack();
    await this.#perform(step);
  }

  /** @param {EngineStep} step @returns {Promise<unknown>} */
  async #perform(step) {
    const engine = this.#openEngine();
    switch (step.op) {
      case "texture":
      case "buffer":
      case "target":
      case "mesh":
        return this.#define(step);
      case "update":
        return this.#resource(step.name).update(step);
      case "write":
        return this.#resource(step.name).write(step);
      case "sampling":
        return this.#resource(step.name).setSampling(step.sampling);
      case "attribute":
        return this.#resource(step.name).updateMesh(step);
      case "copy":
        return this.#resource(step.name).copyFrom(this.#resource(step.copyOf), step);
      case "draw":
        return this.#draw(step.name, step.through, Boolean(step.reads));
      case "show":
        return this.#show(step);
      case "dispose":
        return this.#dispose(step.name);
      case "lose":
        await this.#gpu.lose();
        return void (await engine.lost?.());
      case "restore":
        await this.#gpu.restore();
        return void (await callEngine(engine, "restore", this.#gpu.handle));
      case "repeat":
        for (const cycle of step.cycles ?? Array(step.times).fill(step.steps)) {
          for (const each of cycle) await this.perform(each);
          await this.#drawIdleFrame();
          if (this.hasSettled()) break;
        }
        return;
      case "idle":
        return this.#idle(step.frames, step.seconds ?? 0);
      case "collect":
        for (let left = step.frames; left > 0; left--) await this.#drawIdleFrame();
        return;
      case "close":
        return this.#close();
    }
  }

  /** Ends the program. Only now are bitmaps and video frames closed, since a restore may need any of them. */
  async end() {
    try {
      await this.#close();
    } finally {
      for (const object of this.holdings.flatMap((holdings) => holdings.reachable()))
        if (object instanceof ImageBitmap || object instanceof VideoFrame) object.close();
    }
  }

  #openEngine() {
    if (!this.#engine) throw new Error("the engine is closed");
    return this.#engine;
  }

  /** @param {string} name */
  #resource(name) {
    const resource = this.#resources.get(name);
    if (!resource) throw new Error(`there is no resource named ${name}`);
    return resource;
  }

  /** @param {Definition} step */
  async #define(step) {
    const resource = step.redefines
      ? this.#resource(step.name)
      : new EngineResource(this.#openEngine(), step);
    if (!step.redefines) this.holdings.push(resource.holdings);
    const lender = step.op === "texture" && step.sourceOf ? this.#resource(step.sourceOf) : undefined;
    await resource.define(step, lender);
    this.#resources.set(step.name, resource);
  }

  /** @param {string} name @param {string | null} through @param {boolean} read */
  async #draw(name, through, read) {
    const resource = this.#resource(name);
    let bound;
    if (this.showing) {
      /** @type {SpriteStep} */
      const sprite = {
        name,
        type: "texture",
        x: 0,
        y: 0,
        ...resource.size,
        tiles: 1,
        translucent: false,
        style: 0,
      };
      await this.#show({ op: "show", width: SIDE, height: SIDE, sprites: [sprite], layers: [], read });
    } else {
      bound = await resource.draw(through ? this.#resource(through) : null);
    }
    await this.#afterFrame(bound, name === IDLE_TEXTURE.name);
  }

  /** @param {ShowStep} step */
  #show(step) {
    const engine = this.#openEngine();
    /** @param {SpriteStep} sprite */
    const described = ({ name, type, style, ...place }) => ({
      ...{ ...place, style: engine.styles?.[style % engine.styles.length] ?? null },
      ...{
        texture: null,
        mesh: null,
        layer: null,
        [type === "target" ? "layer" : type]: this.#resource(name).object,
      },
    });
    const layers = step.layers.map(({ name, sprites, ...size }) => ({
      ...size,
      target: this.#resource(name).object,
      sprites: sprites.map(described),
    }));
    const frame = { width: step.width, height: step.height, sprites: step.sprites.map(described), layers };
    return this.showing?.(step, () => callEngine(engine, "show", frame));
  }

  /** @param {number} frames @param {number} seconds */
  async #idle(frames, seconds) {
    for (let left = frames; left > 0; left--) {
      advanceClocks(seconds / frames);
      // An engine may look at the time in a loop of its own.
      if (seconds && left === 1) await new Promise(requestAnimationFrame);
      await this.#drawIdleFrame();
    }
  }

  async #drawIdleFrame() {
    await noteStep();
    if (!this.#resources.has(IDLE_TEXTURE.name)) await this.#define(IDLE_TEXTURE);
    await this.#draw(IDLE_TEXTURE.name, null, false);
  }

  /** @param {string} name */
  async #dispose(name) {
    const resource = this.#resource(name);
    this.#resources.delete(name);
    await resource.dispose();
  }

  async #close() {
    const engine = this.#engine;
    const undisposed = [...this.#resources.values()];
    this.#engine = null;
    this.#resources.clear();
    if (!this.freesOnClose) for (const resource of undisposed) await resource.dispose();
    if (engine) await callEngine(engine, "close");
  }
}
