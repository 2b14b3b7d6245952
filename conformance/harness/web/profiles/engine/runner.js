/** Runs a program of one of an engine's profiles: performs each step, and observes it. */

import { resourceOf } from "../../../../observe/web/resources.js";
import { Answers } from "../../gpu/answers.js";
import { nextTask } from "../../clocks.js";
import { takeLines } from "../../close-look.js";
import { isLookingClosely } from "../../tracing.js";
import { CacheBridge } from "./bridge.js";
import { Frame } from "./frame.js";
import { OtherObjects } from "./growth.js";
import { Holdings, retainedAmong } from "./holdings.js";
import { EngineSteps } from "./steps.js";
import { EngineWatch } from "./watch.js";
import { canDraw } from "./members.js";
import { readFrame } from "./pixels.js";
import { Unfollowed, Unseen, describe, performAll } from "../../steps.js";

/** @import { Bound, Engine, EngineStep, Handle, Reads, RepeatStep } from "./types.js" */
/** @import { Observation } from "../../steps.js" */
/** @import { Gpu } from "../../gpu/answers.js" */
/** @typedef {{origin: string, bytes: number}} Held */

const NO_STORAGE = "it shows a texture, and holds no storage that can be counted. Run with --profile picture";
/** @type {EngineStep} */
const WAIT_FOR_CACHES = { op: "idle", frames: 8, seconds: 600 };

/**
 * @param {string} profile @param {(handle: Handle) => Engine | Promise<Engine>} makeEngine @param {Gpu} gpu
 * @param {EngineStep[]} steps @param {boolean} freesOnClose
 */
export async function runEngine(profile, makeEngine, gpu, steps, freesOnClose) {
  await gpu.open(steps);
  const program = new Program(profile, makeEngine, gpu);
  program.notesOrigins = steps.some(({ op }) => op === "repeat" || op === "close");
  program.freesOnClose = freesOnClose;
  OtherObjects.current = steps.some(isMeasuredInThirds) ? new OtherObjects() : null;
  const observations = await performAll(steps, (step, seen) =>
    program.observe(/** @type {EngineStep} */ (step), seen),
  );
  await program.end();
  gpu.close(program.hasLateExtension);
  return observations;
}

class Program {
  freesOnClose = true;
  #isLost = false;
  #watch = (EngineWatch.current = new EngineWatch());
  #answers;
  /** @type {Observation} */
  #seen = {};
  /** @type {((bound: Bound | undefined, isIdle: boolean) => unknown) | null} */
  #onFrame = null;
  /** @type {EngineSteps | undefined} */
  #steps;
  /** @type {CacheBridge | undefined} */
  #bridge;
  #extensionsAtStart = 0;
  /** The page would run many large cycles ahead of the GPU, and the wait for it would then look like a hang. */
  #isPaced = false;
  #profile;
  #makeEngine;
  #gpu;

  /** @param {string} profile @param {(handle: Handle) => Engine | Promise<Engine>} makeEngine @param {Gpu} gpu */
  constructor(profile, makeEngine, gpu) {
    this.#profile = profile;
    this.#makeEngine = makeEngine;
    this.#gpu = gpu;
    this.#answers = new Answers(gpu);
    this.#watch.onUse = (handle) => {
      this.#watch.hasUsedAnApi ||= !(handle instanceof WebGLRenderingContext);
      gpu.follow(handle);
    };
  }

  /** @param {boolean} isWanted It takes a stack for each resource. */
  set notesOrigins(isWanted) {
    this.#watch.notesOrigins = isWanted;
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
    this.#isPaced = step.op === "repeat" && step.steps.some(hasLargeData);
    try {
      const steps = (this.#steps ??= await this.#start());
      if (step.op === "draw" && step.reads && !watch.isShowing)
        this.#readTheDraw(step.reads, step.through !== null);
      if (step.op === "repeat") steps.hasSettled = this.#measureCycles(step);
      // Closing may destroy the device with the answers that it owes, and a read holds its texture until then.
      if (step.op === "close" || step.op === "collect") await this.#answers.collect();
      Object.assign(seen, await steps.perform(step));
      if (step.op === "collect") seen.retained = await retainedAmong(steps.holdings);
      if (step.op === "close") {
        await this.#letTheEngineCatchUp();
        const held = watch.held();
        [seen.leftBytes, seen.leftObjects] = [bytesOf(held), held.length];
        if (held.length) seen.leaked = grown([], held);
        if (step.collect) seen.retained = await this.#retainedAfterClosing(steps.holdings);
      } else if (this.#gpu.isLostByAccident()) {
        throw new Error("the context or device was lost, though no step asked for that");
      }
    } catch (error) {
      // An engine that only tries WebGL1 out goes on to use another API.
      if (!watch.hasAskedForWebGl1 || watch.hasUsedAnApi || watch.isShowing) throw error;
      throw new Unfollowed(
        `it asks for WebGL1, whose textures cannot be read back (${describe(error)}). Use \`show\` and no \`draw\``,
      );
    } finally {
      if (watch.lostTrackOf) seen.unseen = watch.lostTrackOf;
      if (["draw", "repeat", "idle", "collect"].includes(step.op)) seen.freed = watch.hasUsedFreed;
      this.#onFrame = watch.onDraw = watch.beforeWrite = null;
      this.#takeErrors();
    }
  }

  async end() {
    await this.#answers.collect();
    try {
      await this.#steps?.end();
      this.#bridge?.disposeOfTheRest();
    } catch (error) {
      // This is judged where a program closes or disposes.
      console.error(error);
    }
    EngineWatch.current = OtherObjects.current = null;
  }

  /** @param {Holdings[]} ofResources */
  async #retainedAfterClosing(ofResources) {
    const ofTheHandle = new Holdings("its context or device");
    ofTheHandle.add(this.#gpu.handle);
    const all = [...ofResources, ofTheHandle];
    for (const each of all) each.isDisposed = true;
    this.#takeErrors();
    await this.#answers.collect();
    await this.#gpu.replace();
    return retainedAmong(all);
  }

  async #start() {
    const gpu = this.#gpu;
    const engine = await this.#makeEngine(gpu.given);
    if (engine instanceof CacheBridge) this.#bridge = engine;
    // The lines that start the engine are no step's.
    if (isLookingClosely()) await takeLines();
    this.#extensionsAtStart = this.#watch.extensions.size;
    // A new engine may try out what the driver can do, and handle the errors.
    this.#watch.takenErrors.length = 0;
    const losable = {
      get handle() {
        return gpu.given;
      },
      lose: async () => {
        this.#takeErrors();
        await this.#answers.collect();
        await gpu.lose();
        this.#isLost = true;
      },
      restore: async () => {
        await gpu.restore();
        this.#isLost = false;
      },
    };
    const steps = new EngineSteps(engine, losable, async (bound, isIdle) => {
      if (this.#isLost) return;
      for (const object of [bound?.texture, bound?.buffer])
        if (typeof object === "object") this.#watch.noteUse(resourceOf(object));
      if (isIdle) await this.#letTheEngineCatchUp();
      await this.#onFrame?.(bound, isIdle);
    });
    steps.freesOnClose = this.freesOnClose;
    this.#watch.isShowing = this.#profile === "picture" || !canDraw(engine);
    if (this.#watch.isShowing) steps.showing = this.#showing(Reflect.get(engine, "styles"));
    return steps;
  }

  /** @param {readonly string[] | undefined} styles @returns {EngineSteps["showing"]} */
  #showing(styles) {
    return async ({ width, height, read }, show) => {
      const [gpu, seen] = [this.#gpu, this.#seen];
      gpu.sizeCanvas(width, height);
      const shown = await show();
      if (!read) return;
      this.#takeErrors();
      const pixels = readFrame(gpu, shown, width, height);
      if (this.#profile === "picture") return this.#answers.expect(seen, asPicture(pixels, styles));
      if (!this.#watch.held().length) throw new Unseen(NO_STORAGE);
      this.#answers.expect(seen, asValues(pixels));
    };
  }

  /** An engine may free storage when the GPU is done with it. That must not depend on the machine's speed. */
  async #letTheEngineCatchUp() {
    const watch = this.#watch;
    await Promise.allSettled(watch.waits.splice(0));
    if (watch.hasFenced || this.#isPaced) await this.#gpu.finish();
    watch.hasFenced = false;
    await nextTask();
  }

  /** Gives what tells whether the last `untilSteady` cycles had no new peak. @param {RepeatStep} step */
  #measureCycles(step) {
    const { times, untilSteady } = step;
    let steady = 0;
    /** @type {Held[]} */
    let halfway;
    const seen = Object.assign(this.#seen, {
      liveBytes: /** @type {number[]} */ ([]),
      liveObjects: /** @type {number[]} */ ([]),
    });
    this.#onFrame = async (_, isIdle) => {
      if (!isIdle) return;
      const held = this.#watch.held();
      const [bytes, objects] = [bytesOf(held), held.length];
      if (seen.liveBytes.length === times >> 1) halfway = held;
      if (seen.liveBytes.length === times - 1) this.#seen.leaked = grown(halfway, held);
      const isPeak = bytes > Math.max(...seen.liveBytes) || objects > Math.max(...seen.liveObjects);
      steady = isPeak ? 0 : steady + 1;
      seen.liveBytes.push(bytes);
      seen.liveObjects.push(objects);
      if (isMeasuredInThirds(step) && seen.liveBytes.length % (times / 3) === 0) {
        // The API holds what its commands use until they have run.
        await this.#gpu.finish();
        const isLast = seen.liveBytes.length === times;
        await OtherObjects.current?.measure(seen, isLast ? () => this.#waitForCaches() : undefined);
      }
    };
    return () => steady === untilSteady;
  }

  async #waitForCaches() {
    this.#onFrame = null;
    await this.#steps?.perform(WAIT_FOR_CACHES);
    await this.#gpu.finish();
  }

  /** @param {Reads} reads @param {boolean} isThrough */
  #readTheDraw(reads, isThrough) {
    const frame = new Frame(this.#gpu, reads, isThrough);
    this.#watch.onDraw = (bindings, targets) => frame.noteDraw(bindings, targets);
    this.#watch.beforeWrite = () => frame.readLastDraw();
    this.#onFrame = (returned) => {
      const answer = frame.observation(returned);
      this.#takeErrors();
      this.#answers.expect(this.#seen, answer);
    };
  }

  #takeErrors() {
    for (const taken of this.#watch.takenErrors.splice(0)) this.#answers.expectError(this.#seen, taken);
    this.#answers.expectError(this.#seen);
  }
}

/** @param {Promise<unknown>} pixels @param {unknown} styles */
const asPicture = async (pixels, styles) => ({ pixels: await pixels, styles });
/** @param {Promise<unknown>} pixels */
const asValues = async (pixels) => ({ values: [await pixels] });

/** @param {EngineStep} step */
const isMeasuredInThirds = (step) =>
  step.op === "repeat" && !step.untilSteady && !step.cycles && !step.steps.some(({ op }) => op === "lose");

/** @param {EngineStep} step */
const hasLargeData = (step) => "data" in step && [step.data].flat().some((each) => typeof each !== "string");

/** @param {Held[]} held */
const bytesOf = (held) => held.reduce((sum, { bytes }) => sum + bytes, 0);

/** The origins that have more objects or more bytes. @param {Held[]} before @param {Held[]} after */
function grown(before, after) {
  const [earlier, later] = [before, after].map((held) => Map.groupBy(held, ({ origin }) => origin));
  const origins = [...later].filter(([origin, now]) => {
    const then = earlier.get(origin) ?? [];
    return now.length > then.length || bytesOf(now) > bytesOf(then);
  });
  return origins.map(([origin]) => origin).sort();
}
