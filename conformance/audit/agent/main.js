// The agent's entry: it runs before the page's scripts and cuts their work into animation frames.
import { watch } from "../../observe/web/watch.js";
import { options, progress, shadowMemory } from "./history.js";
import { batches, endBatch, endFrame } from "./ledger.js";
import { listener, openPasses } from "./listener.js";

/** @type {Set<number>} */
const requestedFrames = new Set();
/** The timestamp of the animation frame under way. @type {number | null} */
let frameTime = null;

/** A frame lasts until the next begins, so it includes what its promises and timers do. Set-up falls in the first. */
function closeFrame() {
  if (frameTime === null || !progress.worked || progress.stopped) return;
  for (const pass of openPasses.keys()) pass.end?.();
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

/** @param {import("./history.js").Options} given */
export function start(given) {
  Object.assign(options, given);
  watchAnimationFrames();
  watch(options.formats, listener, () => !progress.stopped);
  Object.defineProperty(window, Symbol.for("gpuconform.audit"), { value: poll });
}
