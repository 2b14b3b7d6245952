/** Tells whether an engine still holds what was disposed of. Nothing here keeps an object alive. */

/** An image that has just loaded, or a function that is being compiled, is held by the browser for a moment. */
const PAUSES_MS = [0, 1, 10, 50, 150];

/** Firefox never frees an element that a WeakRef points at, so each object has a token that lives as long. @type {WeakMap<object, object>} */
const tokens = new WeakMap();

/** @param {object} object */
export function tokenOf(object) {
  const token = tokens.get(object) ?? {};
  tokens.set(object, token);
  return token;
}

/** Everything that one resource has been, and has been given. */
export class Holdings {
  /** @type {WeakRef<object>[]} */
  objects = [];
  /** Those that its descriptions named as `sharedWith`, and which it may therefore keep. @type {Set<Holdings>} */
  lenders = new Set();
  isDisposed = false;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** @param {unknown[]} values An array stands for its buffer, which any view of it keeps alive. */
  add(...values) {
    for (const value of values) {
      const object = ArrayBuffer.isView(value) ? value.buffer : value;
      if (Object(object) === object) this.objects.push(new WeakRef(tokenOf(/** @type {object} */ (object))));
    }
  }

  reachable() {
    return this.objects.flatMap((reference) => {
      const object = reference.deref();
      return object ? [object] : [];
    });
  }
}

/** @param {Holdings[]} all */
function reachableNames(all) {
  const inUse = new Set(all.filter(({ isDisposed }) => !isDisposed));
  for (const { lenders } of inUse) for (const lender of lenders) inUse.add(lender);
  const excused = new Set([...inUse].flatMap((holdings) => holdings.reachable()));
  const retained = all.filter((holdings) => holdings.reachable().some((object) => !excused.has(object)));
  return [...new Set(retained.map(({ name }) => name))].sort();
}

export async function collectGarbage(pause = 0) {
  const gc = Reflect.get(globalThis, "gc") ?? Reflect.get(globalThis, "TestUtils")?.gc;
  if (!gc)
    throw new Error(
      "start Chromium with --js-flags=--expose-gc, or set dom.testing.testutils.enabled in Firefox",
    );
  await new Promise((resolve) => setTimeout(resolve, pause));
  // In a task of its own the collector has no stack to scan, and so is exact.
  await gc({ type: "major", execution: "async" });
}

/** The names of the disposed resources that outlive a full collection. @param {Holdings[]} all */
export async function retainedAmong(all) {
  /** @type {string[]} */
  let names = [];
  for (const pause of PAUSES_MS) {
    await collectGarbage(pause);
    names = reachableNames(all);
    if (!names.length) break;
  }
  return names;
}
