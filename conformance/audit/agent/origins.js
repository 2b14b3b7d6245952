// Where the application made its arrays, canvases and videos. An engine makes buffers and textures inside its
// render(), so this is often the only line that says which data a finding is about.
import { observe } from "../../observe/web/patch.js";
import { options, progress } from "./progress.js";
import { NO_STACK, stackHere } from "./stacks.js";

const ARRAYS = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32".split(" ");
/** @type {WeakMap<object, number>} */
const origins = new WeakMap();

/** @param {object} data An ArrayBuffer or a view of one, a canvas or a video. */
export const originOf = (data) => origins.get(ArrayBuffer.isView(data) ? data.buffer : data) ?? NO_STACK;

/** @param {string} name */
function watchArrays(name) {
  const type = Reflect.get(globalThis, name);
  /** @type {any} */
  const watched = new Proxy(type, {
    construct(_, args, subclass) {
      const array = subclass === watched ? new type(...args) : Reflect.construct(type, args, subclass);
      const isLarge = array.byteLength >= options.rules.DATA_SITE_MIN_BYTES;
      if (isLarge && !progress.stopped && array.buffer !== args[0]) origins.set(array.buffer, stackHere());
      return array;
    },
  });
  // So that `array.constructor === Float32Array` still holds.
  type.prototype.constructor = watched;
  Reflect.set(globalThis, name, watched);
}

export function watchOrigins() {
  for (const name of ARRAYS) watchArrays(`${name}Array`);
  for (const { prototype } of [globalThis.HTMLCanvasElement, OffscreenCanvas].filter(Boolean))
    observe(prototype, "getContext", (canvas) => origins.has(canvas) || origins.set(canvas, stackHere()));
  if (globalThis.HTMLMediaElement)
    observe(
      HTMLMediaElement.prototype,
      "play",
      (video) => origins.has(video) || origins.set(video, stackHere()),
    );
}
