/** Names the members of an adapter that are wrong or missing, before any program runs. */

import { usesTheKit } from "./kit.js";

const EVERY_PART = ["create", "dispose"];
/** What each type of resource needs, and what else it may have. */
const PARTS = {
  texture: [EVERY_PART, ["draw", "update", "announce", "redefine", "setSampling", "copy", "read"]],
  buffer: [
    [...EVERY_PART, "draw"],
    ["update", "announce", "redefine", "read"],
  ],
  target: [EVERY_PART, ["fill", "draw", "redefine", "copy", "read"]],
  mesh: [[...EVERY_PART, "update"], ["redefine"]],
};
const MEMBERS = [...Object.keys(PARTS), "show", "styles", "restore", "lost", "close"];
const EXPORTS = ["createWebGLEngine", "createWebGPUEngine", "kinds"];
/** @type {Record<string, string>} */
const METHOD_OF_KIND = { redefinition: "redefine", "sampling-changes": "setSampling", loss: "restore" };
/** @type {Record<string, string>} */
const PART_OF_KIND = {
  "vertex-buffers": "buffer",
  "index-buffers": "buffer",
  "uniform-buffers": "buffer",
  "storage-buffers": "buffer",
  "render-targets": "target",
  "render-layers": "target",
  meshes: "mesh",
};

/** The part and the method. @type {Record<string, string[]>} */
const TRANSFERS = {
  "texture-copies": ["texture", "copy"],
  "target-copies": ["target", "copy"],
  "texture-reads": ["texture", "read"],
  "target-reads": ["target", "read"],
  "buffer-reads": ["buffer", "read"],
};

/** @param {any} engine */
export const canDraw = (engine) => typeof (usesTheKit(engine) ? engine.texture : engine).draw === "function";

/** A misspelt export would leave a profile or an API untested in silence. @param {Record<string, unknown>} target */
export function* wrongExports(target) {
  const folded = (/** @type {string} */ name) => name.toLowerCase().replace(/[\d_]|s$/g, "");
  for (const wanted of EXPORTS.filter((name) => !(name in target))) {
    const typed = Object.keys(target).find((name) => folded(name) === folded(wanted));
    const isRelevant = wanted !== "kinds" || EXPORTS.some((name) => name in target);
    if (typed && isRelevant) yield `it exports ${typed}; did you mean ${wanted}?`;
  }
  for (const name of EXPORTS.slice(0, 2))
    if (name in target && typeof target[name] !== "function") yield `${name} is not a function`;
}

/** Each follows "the engine". @param {any} engine @param {string[]} kinds @returns {Generator<string, void, void>} */
export function* wrongMembers(engine, kinds) {
  if (Object(engine) !== engine) return yield `is ${engine}; return the adapter's object`;
  if (!usesTheKit(engine) && !("create" in engine)) {
    return yield `has neither texture nor create(); it has ${Object.keys(engine).join(", ") || "nothing"}`;
  }
  yield* usesTheKit(engine) ? wrongParts(engine, kinds) : missing(engine, "", EVERY_PART, true);
  if (typeof engine.show !== "function" && !canDraw(engine))
    yield `has no show(), and no ${usesTheKit(engine) ? "texture." : ""}draw(); it needs one of them`;
  yield* missing(engine, "", ["close"], false);
  for (const kind of kinds.filter((each) => each in METHOD_OF_KIND)) {
    const method = METHOD_OF_KIND[kind];
    const isOfTextures = usesTheKit(engine) && kind !== "loss";
    const owners = isOfTextures ? Object.keys(PARTS).map((type) => Reflect.get(engine, type)) : [engine];
    if (!owners.some((owner) => typeof owner?.[method] === "function"))
      yield `has no ${isOfTextures ? "texture." : ""}${method}(), which the kind "${kind}" needs`;
  }
  for (const kind of kinds.filter((each) => each in TRANSFERS)) {
    const [part, method] = TRANSFERS[kind];
    const [owner, path] = usesTheKit(engine) ? [Reflect.get(engine, part), `${part}.`] : [engine, ""];
    if (typeof owner?.[method] !== "function")
      yield `has no ${path}${method}(), which the kind "${kind}" needs`;
  }
}

/** @param {any} adapter @param {string[]} kinds */
function* wrongParts(adapter, kinds) {
  yield* strangers(adapter, "", MEMBERS);
  for (const [type, [needed, optional]] of Object.entries(PARTS)) {
    const kind = kinds.find((each) => PART_OF_KIND[each] === type);
    if (adapter[type]) {
      yield* strangers(adapter[type], `${type}.`, [...needed, ...optional]);
      yield* missing(adapter[type], `${type}.`, needed, optional.includes("update"));
      if (type === "target" && kinds.includes("render-targets"))
        yield* missing(adapter.target, "target.", ["fill", "draw"], false);
    } else if (kind || type === "texture")
      yield `has no ${type}${kind ? `, which the kind "${kind}" needs` : ""}`;
  }
}

/** An instance of a class may have fields of its own. @param {object} owner @param {string} path @param {string[]} known */
function* strangers(owner, path, known) {
  for (const name of owner.constructor === Object ? Object.keys(owner) : [])
    if (!known.includes(name)) yield `has ${path}${name}, which is none of ${known.join(", ")}`;
}

/** @param {any} owner @param {string} path @param {string[]} methods @param {boolean} isChangeable */
function* missing(owner, path, methods, isChangeable) {
  const has = (/** @type {string} */ method) => typeof owner[method] === "function";
  for (const method of methods) if (!has(method)) yield `has no ${path}${method}()`;
  if (isChangeable && !has("update") && !has("announce"))
    yield `has neither ${path}update() nor ${path}announce()`;
}
