// What the application is waiting for besides the network, and whether anybody is using it.
import { observe } from "../../observe/web/patch.js";
import { options, progress } from "./progress.js";
import { stackHere } from "./stacks.js";

/** A shorter timer paces frames, or yields. */
const SHORTEST_WAIT_MS = 100;
const MOST_WAITS_OF_ONE_LENGTH = 3;
const INPUTS = ["pointerdown", "pointermove", "keydown", "wheel"];
/** @type {Set<number>} */
const timers = new Set();
export const input = { events: 0 };

export const isWaiting = () => timers.size > 0;

/** A timer that is set again and again is a clock, and no part of loading. */
function watchTimers() {
  const { setTimeout: set, clearTimeout: clear, clearInterval } = globalThis;
  /** @type {Map<number, number>} */
  const uses = new Map();
  /** @type {any} */
  const watched = (/** @type {unknown} */ callback, delay = 0, /** @type {unknown[]} */ ...args) => {
    const isWait = delay >= SHORTEST_WAIT_MS && delay <= 1000 * options.rules.LONGEST_LOADING_SECONDS;
    if (typeof callback !== "function" || !isWait) return set(/** @type {any} */ (callback), delay, ...args);
    const id = set(() => {
      timers.delete(id);
      callback.apply(globalThis, args);
    }, delay);
    uses.set(delay, (uses.get(delay) ?? 0) + 1);
    if (Number(uses.get(delay)) <= MOST_WAITS_OF_ONE_LENGTH) timers.add(id);
    return id;
  };
  globalThis.setTimeout = watched;
  globalThis.clearTimeout = (id) => (timers.delete(Number(id)), clear(id));
  globalThis.clearInterval = (id) => (timers.delete(Number(id)), clearInterval(id));
}

/** It belongs to no page, so the audit cannot get into it before its script runs. */
function watchSharedWorkers() {
  globalThis.SharedWorker = new Proxy(SharedWorker, {
    construct(type, args, subclass) {
      const name = `The SharedWorker ${String(args[0]).slice(0, 200)}`;
      progress.gaps.set(name, ["worker", name, stackHere()]);
      return Reflect.construct(type, args, subclass);
    },
  });
}

/** Nor does this one. */
function watchServiceWorkers() {
  observe(ServiceWorkerContainer.prototype, "register", (_, [script]) => {
    const name = `The service worker ${String(script).slice(0, 200)}`;
    progress.gaps.set(name, ["worker", name, stackHere()]);
  });
}

export function watchWaiting() {
  watchTimers();
  if (globalThis.SharedWorker) watchSharedWorkers();
  if (globalThis.ServiceWorkerContainer) watchServiceWorkers();
  // The browser makes up a move when the page changes beneath a pointer that is at rest.
  const count = (/** @type {any} */ event) =>
    (event.type !== "pointermove" || event.movementX || event.movementY) && input.events++;
  for (const type of INPUTS) addEventListener(type, count, { capture: true, passive: true });
}
