/** The clocks and timers that a target reads, which the harness can move forward. */

export const realNow = performance.now.bind(performance);

let skippedMs = 0;
/** Those that have yet to fire. @type {Map<number, {due: number, period: number | null, fire: () => void}>} */
const timers = new Map();

/** The animation frames that were asked for and have yet to come. @type {Map<number, FrameRequestCallback>} */
const frames = new Map();
const PENDING_SECONDS = 1;

/** The next animation frame, and the timers of the next second. */
export function fireWhatIsPending() {
  if (timers.size) advanceClocks(PENDING_SECONDS);
  for (const [id, callback] of [...frames]) {
    if (!frames.has(id)) continue;
    cancelAnimationFrame(id);
    reportingErrors(() => callback(performance.now()));
  }
}

/** @param {() => void} callback */
function reportingErrors(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}

/** Each timer that comes due fires once. @param {number} seconds */
export function advanceClocks(seconds) {
  skippedMs += 1000 * seconds;
  for (const [id, timer] of [...timers]) {
    if (timer.due > performance.now() || !timers.has(id)) continue;
    if (timer.period === null) clearTimeout(id);
    reportingErrors(timer.fire);
  }
}

/** This comes before a target is loaded, since it may keep a clock by name. */
export function takeOverClocks() {
  const RealDate = Date;
  const realDateNow = RealDate.now;
  performance.now = () => realNow() + skippedMs;
  RealDate.now = () => realDateNow() + Math.round(skippedMs);
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, args, subclass) =>
      Reflect.construct(RealDate, args.length ? args : [Date.now()], subclass),
  });
  takeOverFrames();
  takeOverTimer("setTimeout", "clearTimeout");
  takeOverTimer("setInterval", "clearInterval");
}

function takeOverFrames() {
  const [request, cancel] = [requestAnimationFrame, cancelAnimationFrame];
  globalThis.requestAnimationFrame = (callback) => {
    const id = request((time) => (frames.delete(id), callback(time + skippedMs)));
    frames.set(id, callback);
    return id;
  };
  globalThis.cancelAnimationFrame = (id) => (frames.delete(id), cancel(id));
}

/** @param {"setTimeout" | "setInterval"} setter @param {"clearTimeout" | "clearInterval"} clearer */
function takeOverTimer(setter, clearer) {
  const [set, clear] = [globalThis[setter], globalThis[clearer]];
  /** @param {TimerHandler} handler @param {number} [delay] @param {unknown[]} args */
  function setTimer(handler, delay = 0, ...args) {
    if (typeof handler !== "function") return set(handler, delay);
    const period = setter === "setInterval" ? Number(delay) : null;
    const timer = {
      due: performance.now() + Number(delay),
      period,
      fire() {
        if (period === null) timers.delete(id);
        else timer.due = performance.now() + period;
        handler(...args);
      },
    };
    const id = set(timer.fire, delay);
    timers.set(id, timer);
    return id;
  }
  Reflect.set(globalThis, setter, setTimer);
  Reflect.set(globalThis, clearer, (/** @type {number} */ id) => (timers.delete(id), clear(id)));
}

const TASKS = new MessageChannel();
/** @type {((value?: unknown) => void)[]} */
const awaitingTasks = [];
TASKS.port1.onmessage = () => awaitingTasks.shift()?.();

/** Returns to the event loop, without the 4 ms that nested timers wait. */
export function nextTask() {
  TASKS.port2.postMessage(null);
  return new Promise((resolve) => awaitingTasks.push(resolve));
}
