/** The clocks and timers that a target reads, which the harness can move forward. */

export const realNow = performance.now.bind(performance);

let skippedMs = 0;
/** Those that have yet to fire. @type {Map<number, {due: number, period: number | null, fire: () => void}>} */
const timers = new Map();

/** Each timer that comes due fires once. @param {number} seconds */
export function advanceClocks(seconds) {
  skippedMs += 1000 * seconds;
  for (const [id, timer] of [...timers]) {
    if (timer.due > performance.now() || !timers.has(id)) continue;
    if (timer.period === null) clearTimeout(id);
    try {
      timer.fire();
    } catch (error) {
      reportError(error);
    }
  }
}

/** This comes before a target is loaded, since it may keep a clock by name. */
export function takeOverClocks() {
  const [RealDate, realFrame] = [Date, requestAnimationFrame];
  const realDateNow = RealDate.now;
  performance.now = () => realNow() + skippedMs;
  RealDate.now = () => realDateNow() + Math.round(skippedMs);
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, args, subclass) =>
      Reflect.construct(RealDate, args.length ? args : [Date.now()], subclass),
  });
  globalThis.requestAnimationFrame = (callback) => realFrame((time) => callback(time + skippedMs));
  takeOverTimer("setTimeout", "clearTimeout");
  takeOverTimer("setInterval", "clearInterval");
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
