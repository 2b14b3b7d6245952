/** The harness for a JavaScript module. page.py calls `load` once, and then `run` for each program. */

import { watch } from "../../observe/web/watch.js";
import { makeTexturesCopyable } from "../../observe/web/webgpu-uploads.js";
import { runCache } from "./cache.js";
import { driverName } from "./contexts.js";
import { counted, countersRunner } from "./counters.js";
import { runFrame } from "./frame.js";
import { Readers } from "./readers.js";
import { spyOn } from "./spy.js";
import { describe } from "./steps.js";
import { runTexture } from "./texture.js";
import { listener } from "./traffic.js";
import { WebGLSurface } from "./webgl-calls.js";
import { WebGLGpu } from "./webgl-gpu.js";
import { QueueSurface } from "./webgpu-calls.js";
import { WebGPUGpu } from "./webgpu-gpu.js";

/** @typedef {(steps: import("./steps.js").Step[]) => Promise<unknown[]>} Runner */

const LOG_CHARACTERS = 4000;
const APIS = /** @type {const} */ ([
  { api: "webgl", wrap: "wrapWebGL", renderer: "createWebGLRenderer", Surface: WebGLSurface, Gpu: WebGLGpu },
  {
    api: "webgpu",
    wrap: "wrapWebGPU",
    renderer: "createWebGPURenderer",
    Surface: QueueSurface,
    Gpu: WebGPUGpu,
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
  Object.assign(console, { debug: note, log: note, info: note, warn: note, error: note });
  addEventListener("error", (event) => note(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => note(event.reason));
}

/**
 * Gives the handshake, as JSON.
 * @param {string} url
 * @param {import("../../observe/web/resources.js").Formats} formats
 */
export async function load(url, formats) {
  captureConsole();
  watch(formats, listener, (receiver) => !counted.has(receiver));
  if (navigator.gpu) makeTexturesCopyable();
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
  ) => {
    runners.set(`${profile} ${api}`, runner);
    // What the browser can do is not the target's to opt out of.
    bindings.push({ profile, api, driver, lacks: profile === "counters" ? {} : target.lacks });
  };

  if (has("Texture", "textureMemoryBytes", "liveTextureCount"))
    bind("texture", "javascript", "", (steps) => runTexture(target, steps));
  for (const { api, wrap, renderer, Surface, Gpu } of APIS) {
    if (!has(wrap) && !has(renderer)) continue;
    const driver = await driverName(api);
    /** @type {Promise<import("./readers.js").Gpu>[]} */
    const gpus = [];
    const readers = () => new Readers(target[renderer], (reader) => (gpus[reader] ??= Gpu.open()));
    if (has(wrap, "readCounters"))
      bind("counters", api, driver, countersRunner(Surface.open, target[wrap], target.readCounters));
    if (has(renderer, "Texture")) bind("cache", api, driver, (steps) => runCache(target, readers(), steps));
    if (has(renderer, "Scene")) bind("frame", api, driver, (steps) => runFrame(target, readers(), steps));
  }
  if (!bindings.length) {
    const exported = Object.keys(target).join(", ") || "nothing";
    throw `it exports ${exported}; a profile needs readCounters with wrapWebGL or wrapWebGPU, or Texture with textureMemoryBytes and liveTextureCount`;
  }
  return JSON.stringify({ bindings, name: typeof target.name === "string" ? target.name : undefined });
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
