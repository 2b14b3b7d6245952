// WebGL2's ten upload calls, and the other calls that define or write the same storage.
import { observeUpload, sourceBytes } from "../calls.js";
import { byteRange, emit } from "../events.js";
import { imagePixels, imageSize } from "../images.js";
import { FACES, formats, gridOf, imageKey } from "../resources.js";
import { endPass } from "./passes.js";
import { faceOf, GL, on, prototypes, ROLES, withState } from "./state.js";
/** @import { Box, Grid } from "../events.js" */
/** @import { Image, Resource } from "../resources.js" */
/** @import { GlObserver, GlState } from "./state.js" */

/** UNSIGNED_BYTE, and the three packed shorts. */
const COARSE_TYPES = [0x1401, 0x8033, 0x8034, 0x8363];
/** Each texture call's parameters after its target and level, and those of its short form for an image. */
const TEXTURE_CALLS = {
  texImage2D: ["internal width height border format type source offset", "internal format type source"],
  texSubImage2D: ["x y width height format type source offset", "x y format type source"],
  texImage3D: ["internal width height depth border format type source offset"],
  texSubImage3D: ["x y z width height depth format type source offset"],
  compressedTexImage2D: ["internal width height border source offset length"],
  compressedTexSubImage2D: ["x y width height format source offset length"],
  compressedTexImage3D: ["internal width height depth border source offset length"],
  compressedTexSubImage3D: ["x y z width height depth format source offset length"],
  copyTexImage2D: ["internal left bottom width height"],
  copyTexSubImage2D: ["x y left bottom width height"],
  copyTexSubImage3D: ["x y z left bottom width height"],
};

/** An ImageBitmap was flipped and converted when it was made. */
const IGNORED_FOR_A_BITMAP = {
  [GL.UNPACK_FLIP_Y_WEBGL]: 0,
  [GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL]: 0,
  [GL.UNPACK_COLORSPACE_CONVERSION_WEBGL]: GL.NONE,
};

/** @param {Resource} resource @param {number} key @param {Image} [image] */
function define(resource, key, image) {
  const isNew = resource.define(key, image);
  emit.defined?.(resource, key, isNew);
}

/** A write to the target of the open pass ends that pass. @param {GlState} state @param {number} target */
function destination(state, target) {
  const texture = state.bound(target);
  if (state.pass?.targets.some(({ resource }) => resource === texture)) endPass(state);
  return texture;
}

/** @param {GlState} state @param {any} call Its arguments by name. @param {string} name */
function writeTexture(state, call, name) {
  const resource = destination(state, call.target);
  if (!resource) return;
  if (call.width === undefined) Object.assign(call, imageSize(call.source));
  // These may have been null.
  for (const axis of ["x", "y", "z", "width", "height", "depth"]) if (axis in call) call[axis] |= 0;
  const { x = 0, y = 0, z = 0, width, height, depth = 1, internal } = call;
  const [key, isCompressed] = [imageKey(call.level, faceOf(call.target)), name.startsWith("compressed")];
  const pixelBytes = formats.pixelBytes[`${call.format},${call.type}`];
  const isAccepted = !(internal && resource.isImmutable);
  const unit = internal === call.format ? pixelBytes : undefined;
  if (internal && isAccepted && (call.source ?? null) === null) emit.orphaned?.(resource, key);
  if (internal && isAccepted) define(resource, key, { width, height, depth, format: internal, unit });
  const block = (isCompressed && formats.blocks[call.format ?? internal]) || [1, 1, pixelBytes];
  const box = { x: x / block[0], y: y / block[1], z, ...gridOf({ width, height, depth, format: "" }, block) };
  if ((call.source ?? null) === null) return isAccepted && emit.overwritten?.({ resource, key, box });
  const image = resource.images.get(key);
  const isReadable = image && block[2] && typeof call.source === "object";
  const read = isReadable ? () => readSource(state, call, name, gridOf(image, block), box) : undefined;
  emit.textureWritten?.({
    resource,
    key,
    box,
    texels: width * height * depth,
    isCompressed,
    isAccepted,
    read,
  });
}

/** @param {GlState} state @param {any} call @param {string} name @param {Grid} grid @param {Box} box */
function readSource({ gl, pixelStore }, call, name, grid, box) {
  const [{ source, width, height }, { unit }] = [call, grid];
  const store = source instanceof ImageBitmap ? { ...pixelStore, ...IGNORED_FOR_A_BITMAP } : pixelStore;
  if (name.startsWith("compressed")) {
    const bytes = sourceBytes(source, call.offset, call.length || undefined);
    const rows = { bytes, start: 0, rowStride: box.width * unit, imageStride: box.width * unit * box.height };
    return bytes.length === rows.imageStride * box.depth ? { grid, rows, unit } : undefined;
  }
  grid.encoding = [call.format, call.type, store[GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL] ?? 0].join();
  const flipped = Boolean(store[GL.UNPACK_FLIP_Y_WEBGL]);
  const [skipPixels, skipRows] = [store[GL.UNPACK_SKIP_PIXELS] ?? 0, store[GL.UNPACK_SKIP_ROWS] ?? 0];
  const skipImages = (name.endsWith("3D") && store[GL.UNPACK_SKIP_IMAGES]) || 0;
  const imageRows = (name.endsWith("3D") && store[GL.UNPACK_IMAGE_HEIGHT]) || height;
  if (ArrayBuffer.isView(source)) {
    const alignment = store[GL.UNPACK_ALIGNMENT];
    const rowStride = Math.ceil(((store[GL.UNPACK_ROW_LENGTH] || width) * unit) / alignment) * alignment;
    const start = (skipImages * imageRows + skipRows) * rowStride + skipPixels * unit;
    const bytes = sourceBytes(source, call.offset);
    return {
      grid,
      rows: { bytes, start, rowStride, imageStride: rowStride * imageRows, flipped },
      unit,
    };
  }
  if (flipped && (box.depth > 1 || skipImages)) return undefined;
  const top = flipped ? imageSize(source).height - skipRows - height : skipRows + skipImages * imageRows;
  const pixels = imagePixels(source, skipPixels, top, !COARSE_TYPES.includes(call.type));
  grid.unit = pixels.unit;
  grid.encoding += ` ${pixels.encoding} ${store[GL.UNPACK_COLORSPACE_CONVERSION_WEBGL] !== GL.NONE} ${gl.unpackColorSpace}`;
  return {
    grid,
    rows: { ...pixels.rows, imageStride: pixels.rows.rowStride * imageRows, flipped },
    unit,
    host: source,
  };
}

/** @param {Resource} texture @param {Image} image @param {number} first Its level. @param {number} levels At most. */
function defineChain(texture, image, first, levels, skipped = 0) {
  texture.mipChain(image, levels).forEach((each, step) => {
    for (let face = 0; step >= skipped && face < (texture.role === "cube" ? FACES : 1); face++)
      define(texture, imageKey(first + step, face), each);
  });
}

/** @type {GlObserver} */
function bufferData(state, [target, source, , offset, length]) {
  const buffer = state.bound(target);
  if (!buffer) return;
  const bytes = typeof source === "object" ? sourceBytes(source, offset, length || undefined) : null;
  // A size alone orphans the old content.
  const isNew = bytes?.length !== buffer.bytes;
  buffer.bytes = bytes?.length ?? Number(source);
  buffer.role = ROLES[target] ?? "";
  emit.defined?.(buffer, 0, isNew);
  if (bytes?.length) emit.bufferWritten?.(buffer, 0, bytes, true);
}

/** @type {GlObserver} */
function bufferSubData(state, args) {
  const buffer = state.bound(args[0]);
  if (buffer)
    emit.bufferWritten?.(buffer, args[1], sourceBytes(args[2], args[3], args[4] || undefined), true);
}

export function watchWebGlUploads() {
  for (const prototype of prototypes) {
    observeUpload(prototype, "bufferData", withState(bufferData), 1);
    observeUpload(prototype, "bufferSubData", withState(bufferSubData), 2);
  }
  on("copyBufferSubData", (state, [, target, , offset, size]) => {
    const buffer = state.bound(target);
    if (buffer) emit.overwritten?.(byteRange(buffer, offset, size));
  });
  on("readPixels", (state, args) => {
    const buffer = typeof args[6] === "number" && state.bound(GL.PIXEL_PACK_BUFFER);
    if (buffer) emit.overwritten?.(byteRange(buffer, args[6]));
  });
  for (const [name, forms] of Object.entries(TEXTURE_CALLS)) {
    const [full, short] = forms.map((form) => ["target", "level", ...form.split(" ")]);
    /** @type {GlObserver} */
    const decode = (state, args) => {
      const names = args.length === short?.length ? short : full;
      writeTexture(state, Object.fromEntries(names.map((each, index) => [each, args[index]])), name);
    };
    if (name.startsWith("copy")) on(name, decode);
    else for (const prototype of prototypes) observeUpload(prototype, name, withState(decode));
  }
  on("texStorage[23]D", (state, [target, levels, format, width, height, depth = 1]) => {
    const texture = destination(state, target);
    if (!texture || texture.isImmutable) return;
    texture.isImmutable = true;
    for (const key of texture.images.keys()) define(texture, key);
    defineChain(texture, { width, height, depth, format }, 0, Math.trunc(levels));
  });
  on("generateMipmap", (state, [target]) => {
    const texture = destination(state, target);
    if (!texture) return;
    const { [GL.TEXTURE_BASE_LEVEL]: base = 0, [GL.TEXTURE_MAX_LEVEL]: last = Infinity } =
      texture.parameters.numbers;
    const image = texture.images.get(imageKey(base));
    if (image && !texture.isImmutable) defineChain(texture, image, base, last - base + 1, 1);
    emit.mipmapsGenerated?.(texture);
  });
  on("renderbufferStorage(Multisample)?", (state, args) => {
    const [renderbuffer, [format, width, height]] = [destination(state, args[0]), args.slice(-3)];
    if (renderbuffer)
      define(renderbuffer, 0, { width, height, depth: 1, format, samples: args.length > 4 ? args[1] : 1 });
  });
}
