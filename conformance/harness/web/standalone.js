/** Runs the steps of a standalone reproducer, and says whether they still fail. python/standalone.py is its twin. */

import { unpacked } from "./rows.js";
import { runnersOf } from "./runners.js";
import { toHex } from "./steps.js";
import { listenForUncaught } from "./uncaught.js";
import { watchThePage } from "./watching.js";

/** @import { Data } from "./rows.js" */
/** @typedef {Record<string, any>} Json */
/** @typedef {[fails: boolean | null, actual: string]} Verdict With null, the page cannot judge what it saw. */

const VERDICTS = {
  true: "It fails.",
  false: "It does not fail.",
  null: "Only `gpuconform replay` can judge that.",
};
const MOST_CALLS = 100;
const ARRAYS = { float: Float32Array, uint: Uint32Array, sint: Int32Array, byte: Uint8Array };

/** @param {() => Promise<object>} loadAdapter @param {Json[]} steps @param {Json} failure @param {(line: string) => void} print */
export async function reproduce(loadAdapter, steps, failure, print) {
  watchThePage(failure.formats);
  listenForUncaught(console.error);
  const target = await loadAdapter();
  /** @type {Record<string, ReturnType<typeof runnersOf>>} */
  const runners = {};
  const run = (/** @type {Json} */ { profile, api, steps }) =>
    (runners[api] ??= runnersOf(target, api))[profile](steps);
  for (const earlier of failure.before) await run(earlier);
  print(`expected: ${failure.expected}`);
  const requests = steps.map((step) => ({ ...completed(step, failure.usual), trace: true }));
  const seen = await run({ ...failure, steps: requests });
  const [fails, actual] = verdict(failure, seen);
  print(`actual:   ${actual}`);
  print(`\n${VERDICTS[`${fails}`]} The engine's calls were:`);
  seen.forEach(({ apiCalls, error, uncaught, stack }, index) => {
    const lines = [
      ...(apiCalls.length ? apiCalls.slice(-MOST_CALLS) : ["(no calls)"]),
      error,
      uncaught,
      ...(stack ?? "").split("\n"),
    ].filter(Boolean);
    print([`${index + 1}. ${steps[index].op ?? steps[index].call}`, ...lines].join("\n    "));
  });
  return fails;
}

/** @param {Json} step @param {Json} usual @returns {Json} */
function completed(step, usual) {
  const inner = step.steps && { steps: step.steps.map((/** @type {Json} */ each) => completed(each, usual)) };
  return { ...usual[step.op], ...step, ...inner };
}

/** Keys are sorted. Each page numbers its resources afresh, so those numbers are left out. @param {unknown} value */
function canonical(value) {
  return JSON.stringify(value ?? null, (key, each) => {
    if (key === "into") return undefined;
    return each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each;
  });
}

/** @param {any} value @param {number | null} least @param {number | null} most */
const isBetween = (value, least, most) =>
  typeof value === "number" && (least === null || value >= least) && (most === null || value <= most);

/** @param {Json} failure @param {Json[]} seen @returns {Verdict} */
function verdict({ check, field, actual, mayThrow }, seen) {
  const [value, error] = [seen.at(-1)?.[field], seen.at(-1)?.error];
  const shown = canonical(value).slice(0, 300);
  for (const [index, each] of seen.entries()) {
    if (each.unseen) return [null, each.unseen];
    const raised = each.uncaught ?? (!mayThrow.includes(index) && each.error);
    if (raised) return [true, `step ${index + 1} raised ${raised}`];
  }
  if (field === "reply") return [false, "a result"];
  if (error && field !== "error" && value === undefined) return [true, error];
  switch (check?.is) {
    case "IsOneOf": {
      const part = canonical(Array.isArray(value) ? value.slice(0, check.first ?? Infinity) : value);
      return [!check.values.map(canonical).includes(part), part.slice(0, 300)];
    }
    case "IsBetween":
      return [!isBetween(value, check.least, check.most), shown];
    case "HasText":
      return [!(typeof value === "string" && value.includes(check.text)), shown];
    case "IsSameAs":
      return [canonical(value) !== canonical(seen.at(check.step)?.[check.field]), shown];
    case "HasBuffer":
      return buffer(check, value ?? []);
    case "StopsAfter": {
      const [before, after] = [
        Math.max(...value.slice(0, check.cycles)),
        Math.max(...value.slice(check.cycles), value.at(-1)),
      ];
      return [
        after > before + (check.slack ?? 0),
        `${after}, after a peak of ${before} in the first ${check.cycles} cycles`,
      ];
    }
    case "HasTexels":
      return texels(check, field === "pixels" ? [value] : (value ?? []));
    case "WasSeen":
      if (canonical(value) === canonical(check.value)) return [true, actual];
      return [null, `${shown}, which is not what was reported`];
    default:
      return [null, shown];
  }
}

/** @param {Json} check @param {Data[]} bound @returns {Verdict} */
function buffer({ start, first = 0 }, bound) {
  const buffers = bound.map((each) => toHex(unpacked(each).subarray(first, first + start.length / 2)));
  if (buffers.some((each) => each.startsWith(start))) return [false, "every byte is as expected"];
  return [true, `${buffers.join(" and ").slice(0, 300)}, in the place of ${start.slice(0, 300)}`];
}

/** @param {Json} check @param {Data[]} images @returns {Verdict} */
function texels({ image, scalar, lows, highs, first: start = null }, images) {
  const all = new ARRAYS[/** @type {keyof typeof ARRAYS} */ (scalar)](unpacked(images[image] ?? "").buffer);
  const found = Array.from(start === null ? all : all.subarray(4 * start, 4 * start + lows.length));
  if (found.length !== lows.length) return [true, "an image of another size"];
  const wrong = new Set(found.flatMap((each, at) => (isBetween(each, lows[at], highs[at]) ? [] : at >> 2)));
  if (!wrong.size) return [false, "every texel is as expected"];
  const [first] = wrong;
  const texel = found
    .slice(4 * first, 4 * first + 4)
    .map((each) => (scalar === "float" ? Number(each.toPrecision(4)) : each));
  return [true, `[${texel.join(", ")}] (${wrong.size} of ${found.length / 4} differ)`];
}
