/** Patches the page's APIs. This comes before a target is loaded. */

import { patch } from "../../observe/web/patch.js";
import { watch } from "../../observe/web/watch.js";
import { takeOverClocks } from "./clocks.js";
import { makeStorageCopyable } from "./gpu/copy-usage.js";
import { excuseExternalTextures } from "./gpu/browser-bugs.js";
import { EngineWatch, engineListener, watchEngines } from "./profiles/engine/watch.js";
import { pollWhileWaiting } from "./gpu/polling.js";
import { learnEnums } from "./showing.js";
import { countCallsOn, counted, spyOn } from "./spy.js";
import { listener } from "./traffic.js";

/** The other classes of WebGPU whose methods can raise an error. */
const UNSPIED = [
  "GPUCanvasContext",
  "GPUComputePassEncoder",
  "GPUComputePipeline",
  "GPURenderBundleEncoder",
  "GPURenderPipeline",
];

/** Tells each event to every listener. @param {Record<string, any>[]} listeners */
function together(...listeners) {
  const tell =
    (/** @type {string} */ event) =>
    (/** @type {unknown[]} */ ...args) =>
      listeners.forEach((each) => each[event]?.(...args));
  return Object.fromEntries(listeners.flatMap(Object.keys).map((event) => [event, tell(event)]));
}

function countExtensionCalls() {
  const seen = new WeakSet();
  patch(WebGL2RenderingContext.prototype, "getExtension", (original, gl, args) => {
    const extension = original.apply(gl, args);
    if (extension && !seen.has(extension)) {
      seen.add(extension);
      countCallsOn(extension);
      learnEnums(extension);
    }
    return extension;
  });
}

/** @param {import("../../observe/web/resources.js").Formats} formats */
export function watchThePage(formats) {
  takeOverClocks();
  pollWhileWaiting();
  excuseExternalTextures();
  watch(
    formats,
    together(listener, engineListener),
    (receiver) => !EngineWatch.isPaused && !counted.has(receiver),
  );
  watchEngines();
  if (navigator.gpu) makeStorageCopyable();
  const spied = navigator.gpu
    ? [GPUDevice, GPUQueue, GPUBuffer, GPUTexture, GPUCommandEncoder, GPURenderPassEncoder]
    : [];
  countExtensionCalls();
  for (const name of UNSPIED) if (name in globalThis) countCallsOn(Reflect.get(globalThis, name).prototype);
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext, ...spied]) spyOn(prototype);
}
