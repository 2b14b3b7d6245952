/** What the handshake says of an engine on one API: the kinds that it has, and why it lacks others. */

import { kindsBrokenByTheBrowser, limitsOfTheBrowser } from "../../gpu/browser-bugs.js";
import { BRIDGE_KINDS } from "./bridge.js";
import { heapBytes } from "./growth.js";
import { canDraw, wrongMembers } from "./members.js";

/** @import { Gpu } from "../../gpu/answers.js" */
/** @import { Engine } from "./types.js" */

const CAPABILITIES = ["level-0-filters", "frees-on-close", "object-counts", "heap-size"];
const DRAWS_ONLY = { draws: true, shows: false, styles: undefined };

/** A lack such as "3d+supplied-mips" is of those kinds together. @param {string} lack @param {string[]} allKinds */
export const isOfKinds = (lack, allKinds) => allKinds.includes(lack.split("+")[0].trim().toLowerCase());

/**
 * By profile, with null for one that it does not have. A fault of the module is thrown as a string, which the user sees with no stack.
 * @param {any} target
 * @param {{api: string, engine: string}} members
 * @param {Gpu} gpu
 * @param {string[]} allKinds
 */
export async function engineAbilities(target, { api, engine: factory }, gpu, allKinds) {
  const isBridged = typeof target[factory] !== "function";
  const declared = isBridged ? BRIDGE_KINDS : declaredKinds(target.kinds, api, allKinds);
  const lacks = Object.fromEntries(
    Object.entries(target.lacks ?? {}).filter(
      ([name]) => CAPABILITIES.includes(name.trim().toLowerCase()) || isOfKinds(name, allKinds),
    ),
  );
  if (isBridged && target.lacks?.["loss-recovery"] !== undefined) lacks.loss = target.lacks["loss-recovery"];

  const broken = await kindsBrokenByTheBrowser(api, declared);
  await gpu.open([]);
  for (const kind of declared) {
    const missing = gpu.missingFor(kind);
    if (missing) lacks[kind] ??= `the driver has no ${missing}`;
    if (kind in broken) lacks[kind] ??= broken[kind];
  }
  const longestSide = gpu.longestSide();
  const kinds = declared.filter((kind) => !(kind in lacks));
  const members = isBridged
    ? DRAWS_ONLY
    : await membersOf((async () => target[factory](gpu.given))(), factory, kinds);
  gpu.close(false);
  gpu.discard();
  const own = { kinds, lacks, limits: target.limits ?? {}, longestSide };
  const imposed = members.draws && declared.includes("index-buffers") && limitsOfTheBrowser(api);
  const drawn = imposed ? { ...own, limits: { ...imposed, ...target.limits } } : own;
  return {
    content: members.draws ? drawn : null,
    lifetime: { ...drawn, measures: heapBytes() ? ["object-counts", "heap-size"] : ["object-counts"] },
    picture: members.shows ? { ...own, styles: members.styles } : null,
  };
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
async function membersOf(made, factory, kinds) {
  const [outcome] = await Promise.allSettled([made]);
  if (outcome.status === "rejected") return DRAWS_ONLY;
  const engine = outcome.value;
  const wrong = [...wrongMembers(engine, kinds)];
  if (wrong.length) throw wrong.map((each) => `the engine from ${factory} ${each}`).join("\n");
  await Promise.allSettled([(async () => engine.close())()]);
  return { draws: canDraw(engine), shows: typeof engine.show === "function", styles: engine.styles };
}
