// The page's half of evidence/bench/wrappers.py.

import { readCounters, wrapWebGL, wrapWebGPU } from "../../backends/web/index.js";

/** @typedef {{run: () => void, drain: () => unknown}} Variant */

const PAYLOAD = new Uint8Array(64);
const WEBGL_MEMORY = "/webgl-memory/webgl-memory.js";

/**
 * Returns, for each variant, the milliseconds of each of its batches.
 * @param {number} batches
 * @param {number} calls in each batch
 */
export async function timeVariants(batches, calls) {
  const bare = createContext();
  const counted = createContext();
  wrapWebGL(counted);
  // From here on webgl-memory wraps every new context.
  await import(WEBGL_MEMORY);
  const tracked = createContext();
  if (!tracked.getExtension("GMAN_webgl_memory")) throw new Error("webgl-memory did not wrap the context");
  const [bareDevice, countedDevice] = [await createDevice(), await createDevice()];
  wrapWebGPU(countedDevice.queue);

  const variants = {
    bufferSubData: webglVariant(bare, calls),
    "counted bufferSubData": webglVariant(counted, calls),
    "webgl-memory bufferSubData": webglVariant(tracked, calls),
    writeBuffer: webgpuVariant(bareDevice, calls),
    "counted writeBuffer": webgpuVariant(countedDevice, calls),
  };
  const before = readCounters()["gpu.uploadBytes"];
  const times = await interleave(variants, batches);
  if (readCounters()["gpu.uploadBytes"] - before !== 2 * batches * calls * PAYLOAD.length) {
    throw new Error("the wrappers did not count the calls that were timed");
  }
  return times;
}

/**
 * @param {Record<string, Variant>} variants
 * @param {number} batches
 */
async function interleave(variants, batches) {
  const names = Object.keys(variants);
  /** @type {Record<string, number[]>} */
  const times = Object.fromEntries(names.map((name) => [name, []]));
  for (let batch = 0; batch < batches; batch += 1) {
    // Alternating the order cancels any advantage of going first.
    for (const name of batch % 2 ? names.toReversed() : names) {
      const start = performance.now();
      variants[name].run();
      times[name].push(performance.now() - start);
      await variants[name].drain();
    }
  }
  return times;
}

function createContext() {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) throw new Error("this Chromium gives no WebGL2 context");
  return gl;
}

async function createDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("this Chromium gives no WebGPU adapter");
  return adapter.requestDevice();
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} calls
 */
function webglVariant(gl, calls) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, PAYLOAD.length, gl.DYNAMIC_DRAW);
  const loop = compileLoop(`gl.bufferSubData(${gl.ARRAY_BUFFER}, 0, data)`, calls, { gl, data: PAYLOAD });
  return {
    run: loop,
    // getError waits for the GPU process.
    drain() {
      if (gl.getError() !== gl.NO_ERROR) throw new Error("the context refused a call that was timed");
    },
  };
}

/**
 * @param {GPUDevice} device
 * @param {number} calls
 */
function webgpuVariant(device, calls) {
  const { queue } = device;
  const buffer = device.createBuffer({ size: PAYLOAD.length, usage: GPUBufferUsage.COPY_DST });
  const loop = compileLoop("queue.writeBuffer(buffer, 0, data)", calls, { queue, buffer, data: PAYLOAD });
  return { run: loop, drain: () => queue.onSubmittedWorkDone() };
}

let loops = 0;

/**
 * Each variant needs source text of its own: a shared call site would turn polymorphic and slow the bare call.
 * @param {string} call
 * @param {number} calls
 * @param {Record<string, unknown>} scope
 */
function compileLoop(call, calls, scope) {
  loops += 1;
  const loop = new Function(...Object.keys(scope), `for (let i = 0; i < ${calls}; i++) ${call}; // ${loops}`);
  return loop.bind(null, ...Object.values(scope));
}
