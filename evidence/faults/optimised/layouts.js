// What an engine needs to give a resource storage that was not made for it.

import { BufferResource } from "../../../backends/web/engine-buffer.js";
import { wholeLevel } from "../../../backends/web/texels.js";

export const isSameLayout = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Has the resource's next draw upload all of it. */
export function markAllDirty(resource) {
  if (resource instanceof BufferResource) {
    resource.dirty = { start: 0, end: resource.layout.byteLength };
    return;
  }
  resource.binding = null;
  if (resource.image) resource.showImage(resource.image);
  resource.texels.forEach((_, level) => resource.markDirty(wholeLevel(resource.layout, level)));
}
