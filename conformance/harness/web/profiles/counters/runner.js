/** Runs a program of the counters profile. */

import { Witness, placement, setWitness, counted } from "../../spy.js";
import { difference, performAll } from "../../steps.js";
import { loadImages } from "../../values.js";

/** @import { Observation, Step } from "../../steps.js" */
/** @typedef {import("./webgl-calls.js").WebGLSurface | import("./webgpu-calls.js").QueueSurface} Surface */

const COUNTERS = ["gpu.uploadCalls", "gpu.uploadBytes", "gpu.uploadBytes.buffer", "gpu.uploadBytes.texture"];
const ADDED = ["calls", "bytes", "buffer", "texture"];

/**
 * @param {(name: string) => Surface | Promise<Surface>} open
 * @param {(wrapped: any) => unknown} wrap
 * @param {() => any} readCounters
 */
export function countersRunner(open, wrap, readCounters) {
  /** Contexts are slow to make, so those that were only uploaded to serve the next program too. */
  const kept = new Map();

  function counters() {
    const all = readCounters();
    return COUNTERS.map((name) => all[name]);
  }

  /**
   * @param {Observation} seen
   * @param {unknown[]} before
   */
  function noteCounters(seen, before) {
    seen.counters = counters();
    ADDED.forEach((name, index) => (seen[name] = difference(seen.counters[index], before[index])));
  }

  /** @param {Step[]} steps */
  return async (steps) => {
    const isEventful = steps.some(({ op }) => op === "install" || op === "lose");
    /** @type {Map<string, Surface>} */
    const surfaces = isEventful ? new Map() : kept;
    const names = new Set(
      steps.flatMap((step) => [step.on ?? "first", ...(step.borrowed ? ["second"] : [])]),
    );
    const unopened = [...names].filter((name) => !surfaces.has(name));
    for (const name of unopened) surfaces.set(name, await open(name));
    for (const { wrapped } of surfaces.values()) counted.add(wrapped);
    await loadImages(steps);
    let isInstalled = !unopened.includes("first");

    const observations = await performAll(steps, (step, seen) => {
      if (!isInstalled) {
        isInstalled = true;
        wrap(surfaces.get("first")?.wrapped);
      }
      const surface = /** @type {Surface} */ (surfaces.get(step.on ?? "first"));
      /** @type {object[]} */
      const records = [];
      const args = step.call ? surface.prepare(step, records) : [];
      const other = step.op === "other" ? surface.prepareOther(step.what) : undefined;
      const before = counters();
      if (step.op === "lose" || step.op === "restore") {
        return surface[/** @type {"lose" | "restore"} */ (step.op)]().then(() => noteCounters(seen, before));
      }
      const receiver = (step.borrowed ? surfaces.get("second") : surface)?.wrapped;
      if (step.call) invoke(surface.wrapped, new Witness(receiver, step.call, args), records, seen);
      else if (other) other();
      else install(surface, wrap, seen);
      return noteCounters(seen, before);
    });
    for (const surface of surfaces.values()) surface[isEventful ? "close" : "settle"]();
    return observations;
  };
}

/**
 * @param {Surface} surface
 * @param {(wrapped: any) => unknown} wrap
 * @param {Observation} seen
 */
function install({ wrapped, entryPoints }, wrap, seen) {
  const [prototype, witness] = [Object.getPrototypeOf(wrapped), new Witness(null, "", [])];
  setWitness(witness);
  try {
    wrap(wrapped);
  } finally {
    setWitness(null);
  }
  seen.wrappers = placement(wrapped, prototype, entryPoints);
  seen.invented = entryPoints.filter((name) => name in wrapped && !(name in prototype));
  seen.effects = witness.effects.join(", ") || "none";
}

/**
 * @param {any} wrapped
 * @param {Witness} witness
 * @param {object[]} records the dictionaries and arrays among the arguments
 * @param {Observation} seen
 */
function invoke(wrapped, witness, records, seen) {
  const membersBefore = records.map((record) => Object.values(record));
  let outcome;
  let threw = false;
  setWitness(witness);
  try {
    outcome = wrapped[witness.name].apply(witness.receiver, witness.args);
  } catch (error) {
    [outcome, threw] = [error, true];
  }
  setWitness(null);
  records.forEach((record, index) => {
    const [now, before] = [Object.values(record), membersBefore[index]];
    if (now.length !== before.length || now.some((member, at) => member !== before[at]))
      witness.effects.push("changed an argument");
  });
  seen.forwarding = witness.forwarding(outcome, threw);
  seen.effects = witness.effects.join(", ") || "none";
}
