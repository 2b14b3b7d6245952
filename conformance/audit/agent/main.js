// The agent's entry. It runs in each document and Worker before their scripts, and tells the audit what they do.
import { watch } from "../../observe/web/watch.js";
import { frameSources, isAnimating, watchFrames } from "./frames.js";
import { shadowMemory } from "./history.js";
import { batches, endBatch, endFrame } from "./ledger.js";
import { listener, openPasses } from "./listener.js";
import { watchOrigins } from "./origins.js";
import { options, progress } from "./progress.js";
import { unsentStacks } from "./stacks.js";
import { input, isWaiting, watchWaiting } from "./waiting.js";

const HEARTBEAT_MS = 250;
const CONTROL = Symbol.for("gpuconform.audit");
// The page may replace these.
const [say, { stringify }, every] = [console.debug, JSON, setInterval];
const realm = `${performance.timeOrigin} ${crypto.getRandomValues(new Uint32Array(1))}`;
/** The last command that it has carried out. */
let command = "";
let lastState = "";
let isOver = false;

function closeFrame() {
  if (!progress.worked || progress.stopped) return;
  for (const pass of openPasses.keys()) pass.end?.();
  endFrame();
  if (progress.frame >= (options.frames ?? Infinity)) progress.stopped = true;
  if (progress.stopped || batches.length > 0) send();
}

/** Through the console, which every kind of realm has. It is pushed, since a realm can end at any moment. */
function send() {
  endBatch();
  const state = {
    realm,
    name: location.href,
    command,
    apis: [...progress.apis],
    contexts: progress.contexts,
    sources: frameSources,
    inputs: input.events,
    waiting: isWaiting(),
    busy: progress.busy > 0 || (globalThis.document?.readyState ?? "complete") !== "complete",
    animating: isAnimating(),
    stopped: progress.stopped,
    over: isOver,
    gaps: [...progress.gaps.values()],
    shadow_bytes: shadowMemory.peak,
  };
  if (batches.length === 0 && lastState === (lastState = stringify(state))) return;
  say(options.mark + stringify({ ...state, stacks: unsentStacks.splice(0), batches: batches.splice(0) }));
}

/** Ends the frame under way, and sends all. @param {"start" | "finish"} given */
function obey(given) {
  closeFrame();
  command = given;
  progress.stopped ||= given === "finish";
  send();
  return true;
}

/** @param {import("./progress.js").Options} given */
export function start(given) {
  if (CONTROL in globalThis) return;
  Object.defineProperty(globalThis, CONTROL, { value: obey });
  Object.assign(options, given);
  watchFrames(closeFrame);
  watchWaiting();
  // A context is told of at once, in case its Worker never yields again.
  const opened = (/** @type {string} */ api) => progress.apis.has(api) || (progress.apis.add(api), send());
  watch(options.formats, { ...listener, opened }, () => !progress.stopped);
  watchOrigins();
  send();
  every(send, HEARTBEAT_MS);
  addEventListener("pagehide", () => {
    closeFrame();
    isOver = true;
    send();
  });
}
