/** Firefox looks for finished WebGPU work only every 100 ms, and at each submit. So a wait submits nothing, often. */

import { patch } from "../../../observe/web/patch.js";
import { IS_FIREFOX } from "./contexts.js";

const POLL_MS = 2;

/** This comes before every other patch, so that no watcher hears these submits. */
export function pollWhileWaiting() {
  if (!navigator.gpu || !IS_FIREFOX) return;
  const { submit } = GPUQueue.prototype;
  /** @type {WeakMap<object, GPUQueue>} */
  const queues = new WeakMap();
  patch(GPUDevice.prototype, "createBuffer", (original, device, args) => {
    const buffer = original.apply(device, args);
    queues.set(buffer, device.queue);
    return buffer;
  });
  /** @type {Parameters<typeof patch>[2]} */
  const polled = (original, receiver, args) => {
    const done = original.apply(receiver, args);
    const timer = setInterval(submit.bind(queues.get(receiver) ?? receiver, []), POLL_MS);
    const stop = clearInterval.bind(globalThis, timer);
    done.then(stop, stop);
    return done;
  };
  patch(GPUBuffer.prototype, "mapAsync", polled);
  patch(GPUQueue.prototype, "onSubmittedWorkDone", polled);
}
