// The storage that is live, and where it was made. What is left to the garbage collector stays live.
/** @import { History } from "./history.js" */

export const live = { live_bytes: 0, live_objects: 0 };
/** By kind and stack, what this batch has added. @type {Map<string, [kind: string, made: number, bytes: number, objects: number, last: History]>} */
const allocations = new Map();
let hasAllocated = false;

/** After its storage has changed or ended. @param {History} history */
export function recount(history) {
  const { resource, made, counted } = history;
  const bytes = resource.owner && ["live", "collected"].includes(resource.state) ? resource.bytes : 0;
  if (bytes === counted) return;
  const [more, objects] = [bytes - counted, Math.sign(bytes) - Math.sign(counted)];
  const kind = resource.kind === "buffer" ? "buffer" : "texture";
  const sums = allocations.get(kind + made) ?? [kind, made, 0, 0];
  allocations.set(kind + made, [kind, made, sums[2] + more, sums[3] + objects, history]);
  history.counted = bytes;
  live.live_bytes += more;
  live.live_objects += objects;
  hasAllocated ||= objects > 0;
}

export function takeAllocations() {
  const taken = {
    allocations: [...allocations.values()]
      .filter(([, , bytes, objects]) => bytes || objects)
      .map(([kind, made, bytes, objects, last]) => [kind, made, bytes, objects, last.dataMade]),
    filling: hasAllocated,
  };
  allocations.clear();
  hasAllocated = false;
  return taken;
}
