/** The harness for a JavaScript module. page.py calls `load` once, and then `run` for each program. */

import { watch } from "../../observe/web/watch.js";
import { makeTexturesCopyable } from "../../observe/web/webgpu-uploads.js";
import { runCache } from "./cache.js";
import { driverName } from "./contexts.js";
import { counted, countersRunner } from "./counters.js";
import { bindEngine } from "./engine-binding.js";
import { EngineWatch, engineListener, watchEngines } from "./engine-watch.js";
import { runEngine } from "./engine.js";
import { runFrame } from "./frame.js";
import { Readers } from "./readers.js";
import { spyOn } from "./spy.js";
import { describe } from "./steps.js";
import { runTexture } from "./texture.js";
import { listener } from "./traffic.js";
import { WebGLSurface } from "./webgl-calls.js";
import { WebGLGpu } from "./webgl-gpu.js";
import { WebGLHost } from "./webgl-host.js";
import { QueueSurface } from "./webgpu-calls.js";
import { WebGPUGpu } from "./webgpu-gpu.js";
import { WebGPUHost } from "./webgpu-host.js";

/** @typedef {(steps: any[]) => Promise<unknown[]>} Runner */

const LOG_CHARACTERS = 4000;
const CONSOLE_METHODS = "debug log info warn error trace dir dirxml table group groupCollapsed".split(" ");
const APIS = /** @type {const} */ ([
  {
    api: "webgl",
    wrap: "wrapWebGL",
    renderer: "createWebGLRenderer",
    engine: "createWebGLEngine",
    Surface: WebGLSurface,
    Gpu: WebGLGpu,
    Host: WebGLHost,
  },
  {
    api: "webgpu",
    wrap: "wrapWebGPU",
    renderer: "createWebGPURenderer",
    engine: "createWebGPUEngine",
    Surface: QueueSurface,
    Gpu: WebGPUGpu,
    Host: WebGPUHost,
  },
]);

/** @type {Map<string, Runner>} */
const runners = new Map();
/** The console since the last program, which becomes the target's stderr. */
let log = "";

function captureConsole() {
  const note = (/** @type {unknown[]} */ ...values) => {
    log = `${log}${values.map(describe).join(" ")}\n`.slice(-LOG_CHARACTERS);
  };
  // The browser's own console would keep alive whatever it is shown.
  for (const method of CONSOLE_METHODS) Reflect.set(console, method, note);
  console.assert = (holds, ...values) => holds || note(...values);
  addEventListener("error", (event) => (event.preventDefault(), note(event.error ?? event.message)));
  addEventListener("unhandledrejection", (event) => (event.preventDefault(), note(event.reason)));
}

/** Tells each event to every listener. @param {Record<string, any>[]} listeners */
function together(...listeners) {
  const tell =
    (/** @type {string} */ event) =>
    (/** @type {unknown[]} */ ...args) =>
      listeners.forEach((each) => each[event]?.(...args));
  return Object.fromEntries(listeners.flatMap(Object.keys).map((event) => [event, tell(event)]));
}

/**
 * Gives the handshake, as JSON.
 * @param {string} url
 * @param {import("../../observe/web/resources.js").Formats} formats
 * @param {string[]} allKinds
 */
export async function load(url, formats, allKinds) {
  captureConsole();
  watch(
    formats,
    together(listener, engineListener),
    (receiver) => !EngineWatch.isPaused && !counted.has(receiver),
  );
  watchEngines();
  if (navigator.gpu) makeTexturesCopyable(() => !EngineWatch.current);
  const spied = navigator.gpu
    ? [GPUDevice, GPUQueue, GPUBuffer, GPUTexture, GPUCommandEncoder, GPURenderPassEncoder]
    : [];
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext, ...spied]) spyOn(prototype);
  const target = await import(url);
  const has = (/** @type {string[]} */ ...names) => names.every((name) => typeof target[name] === "function");
  /** @type {object[]} */
  const bindings = [];
  const bind = (
    /** @type {string} */ profile,
    /** @type {string} */ api,
    /** @type {string} */ driver,
    /** @type {Runner} */ runner,
    /** @type {object} */ abilities = { lacks: withoutKinds(target.lacks, allKinds) },
  ) => {
    runners.set(`${profile} ${api}`, runner);
    bindings.push({ profile, api, driver, ...abilities });
  };

  if (has("Texture", "textureMemoryBytes", "liveTextureCount")) {
    const abilities = { lacks: withoutKinds(target.lacks, allKinds), kinds: target.textureDimensions };
    bind("texture", "javascript", "", (steps) => runTexture(target, steps), abilities);
  }
  for (const { api, wrap, renderer, engine, Surface, Gpu, Host } of APIS) {
    if (!has(wrap) && !has(renderer) && !has(engine)) continue;
    const driver = await driverName(api);
    /** @type {Promise<import("./readers.js").Gpu>[]} */
    const gpus = [];
    const readers = () => new Readers(target[renderer], (reader) => (gpus[reader] ??= Gpu.open()));
    // What the browser can do is not the target's to opt out of.
    if (has(wrap, "readCounters"))
      bind("counters", api, driver, countersRunner(Surface.open, target[wrap], target.readCounters), {
        lacks: {},
      });
    if (has(renderer, "Texture")) bind("cache", api, driver, (steps) => runCache(target, readers(), steps));
    if (has(renderer, "Scene")) bind("frame", api, driver, (steps) => runFrame(target, readers(), steps));
    if (has(engine) || has(renderer, "Texture")) {
      const host = new Host();
      const { makeEngine, ...abilities } = await bindEngine(
        target,
        { api, engine, renderer },
        host,
        allKinds,
      );
      for (const profile of ["content", "lifetime"])
        bind(profile, api, driver, (steps) => runEngine(makeEngine, host, steps), abilities);
    }
  }
  if (!bindings.length) {
    const exported = Object.keys(target).join(", ") || "nothing";
    throw `it exports ${exported}; a profile needs readCounters with wrapWebGL or wrapWebGPU, or createWebGLEngine or createWebGPUEngine, or Texture with textureMemoryBytes and liveTextureCount`;
  }
  return JSON.stringify({ bindings, name: typeof target.name === "string" ? target.name : undefined });
}

/** What is not an object is left for the judge to refuse. @param {any} lacks @param {string[]} allKinds */
function withoutKinds(lacks, allKinds) {
  if (lacks?.constructor !== Object) return lacks;
  return Object.fromEntries(Object.entries(lacks).filter(([name]) => !allKinds.includes(name)));
}

/**
 * Gives the console's lines, and then the result as one line of JSON.
 * @param {string} request
 */
export async function run(request) {
  const { id, profile, api, steps } = JSON.parse(request);
  const observations = await runners.get(`${profile} ${api}`)?.(steps);
  const result = { type: "result", id, observations };
  const lines = log;
  log = "";
  try {
    return lines + JSON.stringify(result);
  } catch {
    // A BigInt is for the judge to see, like any wrong value.
    return lines + JSON.stringify(result, (_, value) => (typeof value === "bigint" ? `${value}n` : value));
  }
}
