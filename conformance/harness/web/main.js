/** The harness for a JavaScript module. page.py calls `prepare` and `bind` once, and then `run` for each program. */

import { lines } from "./close-look.js";
import { driverName } from "./gpu/contexts.js";
import { engineAbilities, isOfKinds } from "./profiles/engine/binding.js";
import { wrongExports } from "./profiles/engine/members.js";
import { nextProgress } from "./progress.js";
import { APIS, runnersOf } from "./runners.js";
import { describe } from "./steps.js";
import { hearUncaught, listenForUncaught, settle } from "./uncaught.js";
import { watchThePage } from "./watching.js";

const LOG_CHARACTERS = 4000;
/** Playwright's time for a message grows with the square of its length, so a longer one is posted. */
const LONGEST_RETURNED = 1 << 17;
const POSTED = "posted";
const CONSOLE_METHODS = "debug log info warn error trace dir dirxml table group groupCollapsed".split(" ");

/** @type {Map<string, import("./runners.js").Runner>} */
const runners = new Map();
/** The console since the last program, which becomes the target's stderr. */
let log = "";
let inbox = "";
/** @type {string[]} */
const loadingErrors = [];
const realFetch = fetch.bind(globalThis);

function captureConsole() {
  const note = (/** @type {unknown[]} */ ...values) => {
    log = `${log}${values.map(describe).join(" ")}\n`.slice(-LOG_CHARACTERS);
  };
  // The browser's own console would keep alive whatever it is shown.
  for (const method of CONSOLE_METHODS) Reflect.set(console, method, note);
  console.assert = (holds, ...values) => holds || note(...values);
  listenForUncaught(note);
  hearUncaught((error) => loadingErrors.push(describe(error)));
}

/** @param {import("../../observe/web/resources.js").Formats} formats @param {string} address Of page.py's inbox. */
export function prepare(formats, address) {
  inbox = address;
  captureConsole();
  watchThePage(formats);
}

/**
 * Gives the handshake, as JSON. A fault of the module is thrown as a string, which the user sees with no stack.
 * @param {Record<string, any>} target
 * @param {string[]} allKinds
 * @param {string} onlyApi If it is not empty, no other is opened.
 */
export async function bind(target, allKinds, onlyApi) {
  await settle();
  hearUncaught(null);
  const wrong = [
    ...wrongExports(target),
    ...loadingErrors.map((each) => `nothing caught ${each} while it was loaded`),
  ];
  if (wrong.length) throw wrong.join("\n");
  const [bindings, lacks] = [/** @type {object[]} */ ([]), withoutKinds(target.lacks, allKinds)];
  for (const api of /** @type {const} */ (["javascript", "webgl", "webgpu"])) {
    const own = Object.entries(runnersOf(target, api));
    if (!own.length) continue;
    const isOpened = api !== "javascript" && (!onlyApi || api === onlyApi);
    const driver = isOpened ? await driverName(api) : "";
    const ofTheEngine =
      isOpened && own.some(([profile]) => profile === "content")
        ? await engineAbilities(target, { api, engine: APIS[api].engine }, APIS[api].gpu, allKinds)
        : { content: {}, lifetime: {}, picture: null };
    /** @type {Record<string, object | null>} */
    const abilities = {
      // What the browser can do is not the target's to opt out of.
      counters: { lacks: {} },
      texture: { lacks, kinds: target.textureDimensions },
      ...ofTheEngine,
    };
    for (const [profile, runner] of own.filter(([profile]) => abilities[profile] !== null)) {
      runners.set(`${profile} ${api}`, runner);
      bindings.push({ profile, api, driver, ...(abilities[profile] ?? { lacks }) });
    }
  }
  if (!bindings.length) {
    const exported = Object.keys(target).join(", ") || "nothing";
    throw `it exports ${exported}; a profile needs readCounters with wrapWebGL or wrapWebGPU, or Texture with textureMemoryBytes and liveTextureCount, or createWebGLEngine or createWebGPUEngine`;
  }
  await settle();
  return JSON.stringify({ bindings, name: typeof target.name === "string" ? target.name : undefined });
}

/** What is not an object is left for the judge to refuse. @param {any} lacks @param {string[]} allKinds */
function withoutKinds(lacks, allKinds) {
  if (lacks?.constructor !== Object) return lacks;
  return Object.fromEntries(Object.entries(lacks).filter(([name]) => !isOfKinds(name, allKinds)));
}

/** @type {Promise<string>} */
let running;

/** Starts a program, and gives what `resume` does. @param {string} request */
export function run(request) {
  nextQuestion();
  running = replyTo(request);
  return resume();
}

export const countLines = () => void (lines.areCounted = true);

/** @param {import("./close-look.js").Seen} seen */
export function answer(seen) {
  question = null;
  nextQuestion();
  lines.answer(seen);
  return resume();
}

/** It stays open while page.py is between two calls, or the question would be lost. @type {Promise<string> | null} */
let question = null;
const nextQuestion = () => (question ??= new Promise((resolve) => (lines.ask = resolve)));

/** Gives the reply, a question or, while a long program is getting on, an empty string. */
export const resume = () =>
  Promise.race([running, nextProgress(), ...(lines.areCounted ? [nextQuestion()] : [])]);

/**
 * Gives the console's lines, and then the result as one line of JSON.
 * @param {string} request
 */
async function replyTo(request) {
  const reply = await resultOf(request);
  if (reply.length <= LONGEST_RETURNED) return reply;
  await realFetch(inbox, { method: "POST", body: new Blob([reply]) });
  return POSTED;
}

/** @param {string} request */
async function resultOf(request) {
  const { id, profile, api, steps } = JSON.parse(request);
  const observations = await runners.get(`${profile} ${api}`)?.(steps);
  // What cleaning up raises is judged where a program closes or disposes, and must not reach the next program.
  await settle();
  const result = { type: "result", id, observations };
  const logged = log;
  log = "";
  try {
    return logged + JSON.stringify(result);
  } catch {
    // A BigInt is for the judge to see, like any wrong value.
    return logged + JSON.stringify(result, (_, value) => (typeof value === "bigint" ? `${value}n` : value));
  }
}
