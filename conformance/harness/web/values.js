/** Makes the real values that a call's JSON describes. */

/** @typedef {Record<string, any>} Description */

const MARGIN = 16;
const PAGE = 65536;
const LARGEST_PLAIN_BUFFER = 2 ** 30;

/** @type {WeakSet<object>} */
export const startedIterables = new WeakSet();

const refuse = () => {
  throw new Error("a hostile argument was read");
};
const HOSTILE_TRAPS = {
  get: refuse,
  has: refuse,
  ownKeys: refuse,
  getPrototypeOf: refuse,
  getOwnPropertyDescriptor: refuse,
};

/**
 * @param {any} value
 * @param {(description: Description) => unknown} [resource] makes a GPUBuffer or GPUTexture
 * @param {object[]} [records] collects the dictionaries and arrays that were made
 * @returns {any}
 */
export function materialise(value, resource, records) {
  if (typeof value !== "object" || value === null) return value;
  if (!("$" in value)) {
    const entries = Object.entries(value).map(([key, member]) => [
      key,
      materialise(member, resource, records),
    ]);
    const record = Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
    records?.push(record);
    return record;
  }
  if ("length" in value) return memory(value);
  if (value.$ in IMAGE_MAKERS) return images.get(JSON.stringify(value));
  if (value.$.startsWith("GPU")) return resource?.(value);
  if (value.$ === "iterable") return oneShot(value.items);
  return value.$ === "hostile" ? new Proxy({}, HOSTILE_TRAPS) : undefined;
}

/** @type {ArrayBuffer | undefined} */
let huge;
/** The views of more than a gigabyte. No destination has room for one. @type {WeakSet<object>} */
export const hugeViews = new WeakSet();

/** @param {Description} description */
function memory({ $: tag, length, within, shared, detached }) {
  const View = /** @type {any} */ (globalThis)[tag];
  let value;
  if (tag.endsWith("Buffer")) {
    value = new View(length);
  } else {
    const margin = within ? MARGIN : 0;
    const size = length * (View.BYTES_PER_ELEMENT ?? 1) + 2 * margin;
    // Only WebAssembly hands out more than 2 GiB. Its pages are never touched.
    const backing =
      size > LARGEST_PLAIN_BUFFER
        ? (huge ??= new WebAssembly.Memory({ initial: 2 ** 32 / PAGE }).buffer)
        : new (shared ? SharedArrayBuffer : ArrayBuffer)(size);
    value = new View(backing, margin, length);
    if (backing === huge) hugeViews.add(value);
  }
  if (detached) (value.buffer ?? value).transfer();
  return value;
}

/** @param {unknown[]} items */
function oneShot(items) {
  const iterator = items.values();
  const iterable = {
    [Symbol.iterator]: () => iterable,
    next() {
      startedIterables.add(iterable);
      return iterator.next();
    },
  };
  return iterable;
}

/** @type {Map<string, unknown>} */
const images = new Map();

/**
 * Image-like sources load asynchronously, so they are made before the program runs, and kept.
 * @param {any} value any part of a program
 */
export async function loadImages(value) {
  /** @type {Description[]} */
  const found = [];
  (function collect(part) {
    if (typeof part !== "object" || part === null) return;
    if (Array.isArray(part)) part.forEach(collect);
    else if (!part.$) Object.values(part).forEach(collect);
    else if (part.$ in IMAGE_MAKERS) found.push(part);
  })(value);
  for (const description of found) {
    const key = JSON.stringify(description);
    if (!images.has(key)) images.set(key, await IMAGE_MAKERS[description.$](description));
  }
}

/**
 * @template {HTMLCanvasElement | OffscreenCanvas} Canvas
 * @param {Canvas} canvas
 */
function painted(canvas) {
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = "#c86432";
  context.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}

export function canvasOf(width = 0, height = 0) {
  return painted(Object.assign(document.createElement("canvas"), { width, height }));
}

/** @type {Record<string, (description: Description) => unknown>} */
const IMAGE_MAKERS = {
  HTMLCanvasElement: ({ width, height }) => canvasOf(width, height),
  OffscreenCanvas: ({ width = 0, height = 0 }) => painted(new OffscreenCanvas(width, height)),
  ImageBitmap: ({ width, height }) => createImageBitmap(canvasOf(width, height)),
  ImageData: ({ width, height }) =>
    new ImageData(new Uint8ClampedArray(4 * width * height).fill(200), width, height),
  VideoFrame({ displayWidth, displayHeight, codedWidth = displayWidth, codedHeight = displayHeight }) {
    return new VideoFrame(canvasOf(codedWidth, codedHeight), { timestamp: 0, displayWidth, displayHeight });
  },
  async HTMLImageElement({ naturalWidth, naturalHeight, width, height }) {
    const image = new Image(width, height);
    if (naturalWidth || naturalHeight) {
      image.src = canvasOf(naturalWidth, naturalHeight).toDataURL();
      await image.decode();
    }
    return image;
  },
  async HTMLVideoElement({ videoWidth, videoHeight, width = 0, height = 0 }) {
    const video = Object.assign(document.createElement("video"), { width, height, muted: true });
    if (videoWidth || videoHeight) {
      const canvas = canvasOf(videoWidth, videoHeight);
      video.srcObject = canvas.captureStream();
      // The stream sends a frame only when the canvas is drawn on.
      const timer = setInterval(() => painted(canvas), 10);
      await video.play();
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      clearInterval(timer);
    }
    return video;
  },
};
