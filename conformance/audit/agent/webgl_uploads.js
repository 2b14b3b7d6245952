// WebGL2's ten upload calls, and the calls by which the GPU writes the same destinations.
import { observe, observeUpload, sourceBytes } from "./hooks.js";
import { imagePixels, imageSize } from "./images.js";
import { uploadBuffer, uploadTexture } from "./ledger.js";
import { options } from "./resources.js";
import { endPassOn } from "./webgl_passes.js";
import { bound, GL, levelKey, stateOf } from "./webgl_state.js";
/** @import { Shape } from "./ledger.js" */
/** @import { GlResource } from "./webgl_state.js" */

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
};
/** @type {Record<number, string>} */
const ROLES = {
  [GL.ARRAY_BUFFER]: "vertex",
  [GL.ELEMENT_ARRAY_BUFFER]: "index",
  [GL.UNIFORM_BUFFER]: "uniform",
};

/** Storage of the same size and format is taken to be kept. @param {GlResource} texture @param {number} key @param {number[]} image */
function allocate(texture, key, image) {
  if (String(texture.images.get(key)) !== String(image)) texture.release(key);
  texture.images.set(key, image);
  if (key === 0 && !texture.levels[0]) texture.size = image[0] * image[1] * image[2] * 4;
}

/** @param {WebGL2RenderingContext} gl @param {string} name @param {any} call Its arguments by name. @param {Shape} shape */
function textureUpload(gl, name, call, shape) {
  const texture = bound(gl, call.target);
  if (!texture || (texture.immutable && call.internal)) return;
  const { source, x = 0, y = 0, z = 0, depth = 1 } = call;
  const fromHost = typeof source === "object" && source !== null && !ArrayBuffer.isView(source);
  const { width, height } = call.width === undefined ? imageSize(source) : call;
  const key = levelKey(call.target, call.level);
  endPassOn(gl, texture);
  if (call.internal) allocate(texture, key, [width, height, depth, call.internal]);
  const image = texture.images.get(key);
  const compressed = name.startsWith("compressed");
  const [blockWidth, blockHeight, blockBytes] = compressed
    ? (options.blocks[call.format ?? call.internal] ?? [])
    : [1, 1, options.pixelBytes[`${call.format},${call.type}`]];
  if (!image || !blockBytes) return texture.forget(key);
  const inBlocks = (/** @type {number} */ across, /** @type {number} */ down) => ({
    width: Math.ceil(across / blockWidth),
    height: Math.ceil(down / blockHeight),
  });
  const box = { x: x / blockWidth, y: y / blockHeight, z, ...inBlocks(width, height), depth };
  if (!source || typeof source !== "object") return texture.forget(key, box);

  const store = stateOf(gl).pixelStore;
  const encoding = [call.format, call.type, store[GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL] ?? 0].join();
  const grid = { ...inBlocks(image[0], image[1]), depth: image[2], unit: blockBytes, encoding };
  if (key === 0) texture.size = grid.width * grid.height * grid.depth * blockBytes;
  const flipped = Boolean(store[GL.UNPACK_FLIP_Y_WEBGL]);
  const [skipPixels, skipRows] = [store[GL.UNPACK_SKIP_PIXELS] ?? 0, store[GL.UNPACK_SKIP_ROWS] ?? 0];
  const is3d = name.endsWith("3D");
  const skipImages = (is3d && store[GL.UNPACK_SKIP_IMAGES]) || 0;
  const imageRows = (is3d && store[GL.UNPACK_IMAGE_HEIGHT]) || height;
  let rows;
  if (compressed) {
    const bytes = sourceBytes(source, call.offset, call.length || undefined);
    const rowStride = box.width * blockBytes;
    rows = { bytes, start: 0, rowStride, imageStride: rowStride * box.height };
    grid.encoding = "";
    if (bytes.length !== rows.imageStride * depth) return texture.forget(key, box);
  } else if (fromHost) {
    if (flipped && (depth > 1 || skipImages)) return texture.forget(key, box);
    const top = flipped ? imageSize(source).height - skipRows - height : skipRows + skipImages * imageRows;
    const pixels = imagePixels(source, skipPixels, top);
    rows = { ...pixels.rows, imageStride: pixels.rows.rowStride * imageRows, flipped };
    grid.unit = pixels.unit;
    grid.encoding += ` ${pixels.encoding} ${store[GL.UNPACK_COLORSPACE_CONVERSION_WEBGL] !== GL.NONE} ${gl.unpackColorSpace}`;
  } else {
    const alignment = store[GL.UNPACK_ALIGNMENT];
    const rowStride =
      Math.ceil(((store[GL.UNPACK_ROW_LENGTH] || width) * blockBytes) / alignment) * alignment;
    const start = (skipImages * imageRows + skipRows) * rowStride + skipPixels * blockBytes;
    rows = {
      bytes: sourceBytes(source, call.offset),
      start,
      rowStride,
      imageStride: rowStride * imageRows,
      flipped,
    };
  }
  uploadTexture(shape, texture, key, grid, box, rows, fromHost);
}

function watchBuffers() {
  observeUpload(
    GL.prototype,
    "bufferData",
    (gl, [target, source, , offset, length], shape) => {
      const buffer = bound(gl, target);
      if (!buffer) return;
      const bytes = typeof source === "object" ? sourceBytes(source, offset, length || undefined) : null;
      // A size alone orphans the old content.
      if (bytes?.length !== buffer.size) buffer.release();
      buffer.size = bytes?.length ?? Number(source);
      buffer.role = ROLES[target] ?? "";
      if (bytes) uploadBuffer(shape, buffer, 0, bytes);
    },
    1,
  );
  observeUpload(
    GL.prototype,
    "bufferSubData",
    (gl, args, shape) => {
      const buffer = bound(gl, args[0]);
      if (buffer) uploadBuffer(shape, buffer, args[1], sourceBytes(args[2], args[3], args[4] || undefined));
    },
    2,
  );
  observe(GL.prototype, "copyBufferSubData", (gl, [, target, , offset, size]) =>
    bound(gl, target)?.forgetRange(offset, size),
  );
  observe(GL.prototype, "readPixels", (gl, args) => {
    if (typeof args[6] === "number") bound(gl, GL.PIXEL_PACK_BUFFER)?.forgetRange(args[6], Infinity);
  });
}

function watchTextures() {
  for (const [name, forms] of Object.entries(TEXTURE_CALLS)) {
    const [full, short] = forms.map((form) => ["target", "level", ...form.split(" ")]);
    observeUpload(GL.prototype, name, (gl, args, shape) => {
      const names = args.length === short?.length ? short : full;
      textureUpload(gl, name, Object.fromEntries(names.map((each, index) => [each, args[index]])), shape);
    });
  }
  /** @param {string} name @param {(texture: GlResource, ...args: any[]) => void} note */
  function onTexture(name, note) {
    observe(GL.prototype, name, (gl, args) => {
      const texture = bound(gl, args[0]);
      if (!texture) return;
      endPassOn(gl, texture);
      note(texture, ...args);
    });
  }
  for (const name of ["texStorage2D", "texStorage3D"]) {
    onTexture(name, (texture, target, levels, format, width, height, depth = 1) => {
      if (texture.immutable || levels > 32) return;
      texture.immutable = true;
      for (let key = 0; key < levels * 6; key += target === GL.TEXTURE_CUBE_MAP ? 1 : 6) {
        const side = (/** @type {number} */ full) => Math.max(1, full >> (key / 6));
        allocate(texture, key, [
          side(width),
          side(height),
          target === GL.TEXTURE_3D ? side(depth) : depth,
          format,
        ]);
      }
    });
  }
  onTexture("generateMipmap", (texture) => {
    const { renderedBy } = texture;
    texture.touch();
    for (const key of texture.levels.keys()) if (key >= 6) texture.forget(key);
    texture.renderedBy = renderedBy;
  });
  onTexture("copyTexImage2D", (texture, target, level, format, _x, _y, width, height) => {
    allocate(texture, levelKey(target, level), [width, height, 1, format]);
    texture.forget(levelKey(target, level));
  });
  for (const name of ["copyTexSubImage2D", "copyTexSubImage3D"]) {
    onTexture(name, (texture, target, level, x, y, ...rest) => {
      const [width, height] = rest.slice(-2);
      texture.forget(levelKey(target, level), {
        x,
        y,
        z: name.endsWith("3D") ? rest[0] : 0,
        width,
        height,
        depth: 1,
      });
    });
  }
  for (const name of ["renderbufferStorage", "renderbufferStorageMultisample"]) {
    onTexture(name, (renderbuffer, ...args) =>
      allocate(renderbuffer, 0, [...args.slice(-2), 1, args.at(-3)]),
    );
  }
}

export function watchWebGlUploads() {
  watchBuffers();
  watchTextures();
}
