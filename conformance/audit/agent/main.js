// The agent's entry: it runs before the page's scripts and cuts their work into animation frames.
import { batches, endBatch, endFrame } from "./ledger.js";
import { options, progress, shadowMemory } from "./resources.js";
import { watchWebGlInputs } from "./webgl_inputs.js";
import { endWebGlPasses, watchWebGlPasses } from "./webgl_passes.js";
import { watchWebGlState } from "./webgl_state.js";
import { watchWebGlUploads } from "./webgl_uploads.js";
import { watchWebGpuCommands } from "./webgpu_commands.js";
import { watchWebGpuUploads } from "./webgpu_uploads.js";

/** @type {Set<number>} */
const requestedFrames = new Set();
/** The timestamp of the animation frame under way. @type {number | null} */
let frameTime = null;

/** A frame lasts until the next begins, so it includes what its promises and timers do. Set-up falls in the first. */
function closeFrame() {
  if (frameTime === null || !progress.worked || progress.stopped) return;
  endWebGlPasses();
  endFrame();
  if (progress.frame >= options.frames) stop();
}

function stop() {
  progress.stopped = true;
  endBatch();
}

function watchAnimationFrames() {
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  window.requestAnimationFrame = (callback) => {
    if (typeof callback !== "function") return request(callback);
    const id = request((time) => {
      requestedFrames.delete(id);
      if (time !== frameTime) closeFrame();
      frameTime = time;
      callback(time);
    });
    requestedFrames.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    requestedFrames.delete(id);
    cancel(id);
  };
}

/** @param {boolean} finish Whether to end the audit with the frame under way. */
function poll(finish) {
  if (finish) {
    closeFrame();
    stop();
  }
  return JSON.stringify({
    document: performance.timeOrigin,
    apis: [...progress.apis],
    frames: progress.frame,
    worked: progress.worked,
    animated: frameTime !== null,
    busy: progress.busy > 0 || (requestedFrames.size > 0 && (progress.worked || frameTime === null)),
    stopped: progress.stopped,
    unfollowed: progress.unfollowed,
    shadow_bytes: shadowMemory.peak,
    batches: batches.splice(0),
  });
}

/** @param {import("./resources.js").Options} given */
export function start(given) {
  Object.assign(options, given);
  watchAnimationFrames();
  watchWebGlState();
  watchWebGlUploads();
  watchWebGlInputs();
  watchWebGlPasses();
  if ("gpu" in navigator) {
    watchWebGpuUploads();
    watchWebGpuCommands();
  }
  Object.defineProperty(window, Symbol.for("gpuconform.audit"), { value: poll });
}
