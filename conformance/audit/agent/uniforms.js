// What each program's large uniforms hold.
import { Float32Array } from "../../observe/web/arrays.js";
import { bytesOf } from "../../observe/web/hashing.js";
import { Resource } from "../../observe/web/resources.js";
import { historyOf } from "./history.js";
import { setUniform, uncounted } from "./ledger.js";
import { options } from "./progress.js";
/** @import { History } from "./history.js" */

/** By program, and then by the name of an array: how it was last set. @type {WeakMap<object, Map<string, {form: string, history: History, handle: object}>>} */
const programs = new WeakMap();

/** @param {import("../../observe/web/events.js").Uniform} uniform @param {ArrayLike<number>} values */
export function uniformSet({ program, name, call }, values) {
  const size = 4 * values.length;
  const isLarge = size >= options.rules.UNIFORM_MIN_BYTES;
  if (isLarge && !programs.has(program)) programs.set(program, new Map());
  const arrays = programs.get(program);
  if (!arrays) return;
  const [array, form] = [name.replace(/\[\d+\]$/, ""), `${name} ${call} ${size}`];
  let last = arrays.get(array);
  // Another part of the array may overlap the one that was known.
  if (last && last.form !== form) last.history.forget();
  if (!isLarge) return;
  if (last?.form !== form) {
    last?.history.release();
    const handle = { label: array };
    const resource = Object.assign(new Resource("buffer", handle), { bytes: size, role: "uniform" });
    arrays.set(array, (last = { form, history: historyOf(resource), handle }));
  }
  const [{ history }, type] = [last, call.endsWith("fv") ? Float32Array : Int32Array];
  uncounted(size, () =>
    setUniform(history, bytesOf(values instanceof type ? values : type.from(values)), values),
  );
}
