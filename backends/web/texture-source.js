// What a texture is made from, and which sources are refused.

/** @typedef {"nearest" | "linear"} Filter */
/** @typedef {Filter | `${Filter}-mipmap-${Filter}`} MinFilter */
/** @typedef {"clamp-to-edge" | "repeat" | "mirrored-repeat"} Wrap */
/** @typedef {{filter: Filter, minFilter: MinFilter, wrap: Wrap | Wrap[]}} SamplerState One wrap, or one for each axis. */
/** @typedef {"srgb" | "linear"} ColorSpace */

/**
 * @typedef {object} TextureSource
 * @property {number} width
 * @property {number} height
 * @property {ArrayBufferView | null} [data] RGBA8, tightly packed; row 0 is v = 0.
 * @property {"2d"} [dimension]
 * @property {ColorSpace} [colorSpace]
 * @property {"color" | "data" | null} [role]
 * @property {Filter} [filter]
 * @property {MinFilter} [minFilter]
 * @property {Wrap} [wrap]
 * @property {boolean} [mipmaps]
 * @property {number} [anisotropy]
 */

export const TEXEL_BYTES = 4;

const UNIMPLEMENTED_DIMENSIONS = ["cube", "array", "3d"];

const CHOICES = {
  dimension: ["2d"],
  colorSpace: ["srgb", "linear"],
  role: ["color", "data"],
  filter: ["nearest", "linear"],
  minFilter: [
    "nearest",
    "linear",
    "nearest-mipmap-nearest",
    "nearest-mipmap-linear",
    "linear-mipmap-nearest",
    "linear-mipmap-linear",
  ],
  wrap: ["clamp-to-edge", "repeat", "mirrored-repeat"],
  mipmaps: [true, false],
};

/**
 * Throws unless TEX-9 and TEX-10 allow the source. A field that is null counts as omitted.
 * @param {TextureSource} source
 */
export function checkSource(source) {
  if (typeof source !== "object" || source === null) {
    throw new TypeError(`a texture source must be an object, not ${String(source)}`);
  }
  checkImplemented(source.dimension ?? "2d");
  checkCount("width", source.width);
  checkCount("height", source.height);
  checkCount("anisotropy", source.anisotropy ?? 1);
  for (const [field, choices] of Object.entries(CHOICES))
    checkChoice(field, Reflect.get(source, field), choices);
  if (source.minFilter?.includes("-mipmap-") && !source.mipmaps) {
    throw new RangeError(`minFilter "${source.minFilter}" needs mipmaps`);
  }
  checkData(source);
}

/** @param {Pick<TextureSource, "width" | "height" | "data">} source */
export function checkData({ width, height, data }) {
  if (data === undefined || data === null) return;
  if (!ArrayBuffer.isView(data)) throw new TypeError("data must be a typed array or a DataView");
  const needed = TEXEL_BYTES * width * height;
  if (data.byteLength !== needed) {
    throw new RangeError(
      `data has ${data.byteLength} bytes, but ${width}×${height} RGBA8 texels take ${needed}`,
    );
  }
}

/** @param {string} dimension */
function checkImplemented(dimension) {
  if (!UNIMPLEMENTED_DIMENSIONS.includes(dimension)) return;
  const code = "NOT_IMPLEMENTED";
  throw Object.assign(new Error(`${code}: dimension "${dimension}"; only "2d" is supported`), { code });
}

/**
 * @param {string} field
 * @param {number} value
 */
function checkCount(field, value) {
  if (!Number.isInteger(value) || value < 1) {
    throw new RangeError(`${field} must be a whole number of at least 1, not ${String(value)}`);
  }
}

/**
 * @param {string} field
 * @param {unknown} value
 * @param {unknown[]} choices
 */
function checkChoice(field, value, choices) {
  if (value === undefined || value === null || choices.includes(value)) return;
  throw new RangeError(`${field} must be one of ${choices.join(", ")}, not "${String(value)}"`);
}
