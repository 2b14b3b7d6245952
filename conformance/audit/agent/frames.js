// Cuts the work of a document or a Worker into frames. A stretch in which the GPU got no work is none.
import { progress } from "./progress.js";

/** @type {Set<number>} */
const requested = new Set();
/** The timestamp of the animation frame under way. @type {number | null} */
let frameTime = null;
let isCloseDue = false;
let closeFrame = () => {};
/** @type {(task: () => void, options: object) => unknown} */
let postTask;

/** Which of the two have ended a frame. */
export const frameSources = { animation: false, task: false };
export const isAnimating = () => requested.size > 0;

/** An application that draws on a timer or on demand has no next animation frame. Its frame ends with the task. */
export function noteDraw() {
  if (isCloseDue) return;
  isCloseDue = true;
  postTask(endTask, { priority: "user-blocking" });
}

function endTask() {
  isCloseDue = false;
  if (isAnimating() || !progress.worked) return;
  frameSources[frameTime === null ? "task" : "animation"] = true;
  frameTime = null;
  closeFrame();
}

/**
 * In a loop, a frame lasts until the next begins, so it includes what its promises and timers do. Set-up falls in the first.
 * @param {() => void} close
 */
export function watchFrames(close) {
  closeFrame = close;
  const scheduler = Reflect.get(globalThis, "scheduler");
  postTask = scheduler.postTask.bind(scheduler);
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = globalThis;
  if (!request) return;
  globalThis.requestAnimationFrame = (callback) => {
    if (typeof callback !== "function") return request(callback);
    const id = request((time) => {
      if (time !== frameTime && frameTime !== null && progress.worked) {
        frameSources.animation = true;
        closeFrame();
      }
      requested.delete(id);
      frameTime = time;
      callback(time);
    });
    requested.add(id);
    return id;
  };
  globalThis.cancelAnimationFrame = (id) => {
    requested.delete(id);
    cancel(id);
  };
}
