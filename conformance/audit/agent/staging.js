// A mapped buffer and a copy from it are an upload in two halves. It is judged where its bytes arrive.
import { Uint8Array } from "../../observe/web/arrays.js";
import { gridOf } from "../../observe/web/resources.js";
import { historyOf } from "./history.js";
import { countActivity, fillMapped, uncounted, uploadBuffer, uploadTexture } from "./ledger.js";
import { progress } from "./progress.js";
/** @import { Listener } from "../../observe/web/events.js" */
/** @import { Resource } from "../../observe/web/resources.js" */

/** The ranges that are mapped, each with its offset. @type {WeakMap<Resource, [number, ArrayBuffer][]>} */
const ranges = new WeakMap();

/** The shadow of a buffer that was filled through a mapping. @param {Resource} source */
function stagedIn(source) {
  const { isStaging, levels } = historyOf(source);
  if (levels[0]) levels[0].lastFrame = progress.frame;
  return isStaging ? levels[0] : undefined;
}

/** @type {Listener} */
export const stagingListener = {
  mapped(buffer, offset, range) {
    countActivity("mapped_bytes", range.byteLength);
    ranges.set(buffer, [...(ranges.get(buffer) ?? []), [Number(offset), range]]);
  },
  unmapping(buffer) {
    const history = historyOf(buffer);
    const isNew = !history.isStaging;
    for (const [offset, range] of ranges.get(buffer) ?? [])
      uncounted(range.byteLength, () => fillMapped(history, offset, new Uint8Array(range), isNew));
    ranges.delete(buffer);
  },
  bufferCopied(source, start, { resource, box }) {
    const [shadow, buffer] = [stagedIn(source), historyOf(resource)];
    if (!box || !shadow?.knows(start, start + box.width)) return buffer.forget(0, box);
    uncounted(box.width, () => uploadBuffer(buffer, box.x, shadow.bytes.subarray(start, start + box.width)));
  },
  textureCopied(source, layout, { resource, key, box, isAccepted }) {
    const [shadow, texture, image] = [stagedIn(source), historyOf(resource), resource.images.get(key)];
    if (!isAccepted) return;
    // The padding between rows may never have been written, so only the GPU's writes leave it in doubt.
    if (!image || !shadow || historyOf(source).isGpuWritten) return texture.forget(key, box);
    const [grid, rows] = [gridOf(image), { ...layout, bytes: shadow.bytes }];
    const payload = box.width * box.height * box.depth * grid.unit;
    uncounted(payload, () => uploadTexture(texture, key, grid, box, rows, undefined));
  },
};
