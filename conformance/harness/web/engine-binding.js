/** What the handshake says of an engine on one API: the kinds that it has, and why it lacks others. */

import { BRIDGE_KINDS, CacheBridge } from "./engine-bridge.js";

/** @import { Host } from "./engine.js" */
/** @import { Engine, Handle } from "./engine-types.js" */

/** @type {Record<string, keyof Engine>} */
const METHOD_OF_KIND = { redefinition: "redefine", "sampling-changes": "setSampling", loss: "restore" };
const METHODS = /** @type {const} */ (["create", "draw", "dispose", "close"]);

/**
 * A fault of the module is thrown as a string, which the user sees with no stack.
 * @param {any} target
 * @param {{api: string, engine: string, renderer: string}} members
 * @param {Host} host
 * @param {string[]} allKinds
 */
export async function bindEngine(target, { api, engine: factory, renderer }, host, allKinds) {
  const isBridged = typeof target[factory] !== "function";
  /** @type {(handle: Handle) => Promise<Engine>} */
  const makeEngine = isBridged
    ? async (handle) => new CacheBridge(target.Texture, await target[renderer](handle))
    : async (handle) => target[factory](handle);
  const declared = isBridged ? BRIDGE_KINDS : declaredKinds(target.kinds, api, allKinds);
  const lacks = Object.fromEntries(
    Object.entries(target.lacks ?? {}).filter(([name]) => allKinds.includes(name)),
  );
  if (isBridged && target.lacks?.["loss-recovery"] !== undefined) lacks.loss = target.lacks["loss-recovery"];

  await host.open([]);
  for (const kind of declared) {
    const missing = host.missingFor(kind);
    if (missing) lacks[kind] ??= `the driver has no ${missing}`;
  }
  const kinds = declared.filter((kind) => !(kind in lacks));
  if (!isBridged) await requireMethods(makeEngine(host.handle), factory, kinds);
  host.close(false);
  return { makeEngine, kinds, lacks };
}

/** @param {any} kinds @param {string} api @param {string[]} allKinds @returns {string[]} */
function declaredKinds(kinds, api, allKinds) {
  const isByApi = kinds?.constructor === Object;
  const stranger =
    isByApi && Object.keys(kinds).find((key) => !["webgl", "webgpu", "moderngl", "wgpu"].includes(key));
  if (stranger) throw `kinds has a list for "${stranger}"; the APIs are webgl and webgpu`;
  const list = (isByApi ? kinds[api] : kinds) ?? [];
  if (!Array.isArray(list) && !(list instanceof Set))
    throw "kinds must be a list of names, or an object with a list for each API";
  const names = [...list].map((kind) => String(kind).toLowerCase());
  const unknown = names.find((kind) => !allKinds.includes(kind));
  if (unknown !== undefined)
    throw `kinds has "${unknown}", which is no kind; the kinds are ${allKinds.join(", ")}`;
  return [...new Set(names)];
}

/** An engine that throws when it is made or closed is judged in the programs. @param {Promise<Engine>} made @param {string} factory @param {string[]} kinds */
async function requireMethods(made, factory, kinds) {
  const [outcome] = await Promise.allSettled([made]);
  if (outcome.status === "rejected") return;
  const engine = outcome.value;
  const has = (/** @type {keyof Engine} */ method) => typeof engine?.[method] === "function";
  const missing = METHODS.find((method) => !has(method));
  if (missing) throw `the engine from ${factory} has no ${missing}()`;
  if (!has("update") && !has("announce"))
    throw `the engine from ${factory} has neither update() nor announce()`;
  const kind = kinds.find((each) => each in METHOD_OF_KIND && !has(METHOD_OF_KIND[each]));
  if (kind)
    throw `the engine from ${factory} has no ${METHOD_OF_KIND[kind]}(), which the kind "${kind}" needs`;
  await Promise.allSettled([(async () => engine.close())()]);
}
