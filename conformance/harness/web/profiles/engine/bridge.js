/** Makes an engine of a target that has only the members of `cache`: a Texture, and a renderer. */

/** @import { Engine, Handle, Sampling } from "./types.js" */
/** @typedef {Record<string, unknown>} TextureSource */

export const BRIDGE_KINDS = [
  ...["rgba8unorm-srgb", "sampling-changes", "generated-mips"],
  ...["shared-sources", "late-data", "redefinition", "loss"],
];

/** @param {Sampling} sampling */
const samplingFields = ({ filter, minFilter, wrap }) => ({ filter, minFilter, wrap: wrap[0] });

/** @implements {Engine} */
export class CacheBridge {
  /** Of each texture that has not been disposed of. @type {Map<any, TextureSource>} */
  #sources = new Map();
  #Texture;
  #renderer;

  /** @param {any} Texture @param {any} renderer */
  constructor(Texture, renderer) {
    this.#Texture = Texture;
    this.#renderer = renderer;
  }

  /** @param {any} description */
  create(description) {
    const source = this.#sourceFor(description);
    const texture = new this.#Texture(source);
    this.#sources.set(texture, source);
    return texture;
  }

  /** @param {any} texture @param {any} description */
  redefine(texture, description) {
    this.#assign(texture, this.#sourceFor(description));
  }

  /** @param {any} texture @param {Sampling} sampling */
  setSampling(texture, sampling) {
    this.#assign(texture, { ...this.#sources.get(texture), ...samplingFields(sampling) });
  }

  /** @param {any} texture @param {import("./sources.js").Region} change */
  announce(texture, { x, y, width, height }) {
    const source = this.#sources.get(texture);
    if (width === source?.width && height === source?.height) texture.markDirty();
    else texture.markDirty({ x, y, width, height });
  }

  /** @param {any} texture */
  draw(texture) {
    return this.#renderer.use(texture);
  }

  /** @param {any} texture */
  dispose(texture) {
    this.#sources.delete(texture);
    texture.dispose();
  }

  /** @param {Handle} gpu */
  restore(gpu) {
    return this.#renderer.restore(gpu);
  }

  close() {
    return this.#renderer.dispose?.();
  }

  /** A Texture outlives its renderer, so a program's are disposed of once all has been observed. */
  disposeOfTheRest() {
    for (const texture of this.#sources.keys()) this.dispose(texture);
  }

  /** @param {any} texture @param {TextureSource} source */
  #assign(texture, source) {
    texture.source = source;
    this.#sources.set(texture, source);
  }

  /** Textures that differ in nothing have the very same source. @param {any} description @returns {TextureSource} */
  #sourceFor({ width, height, format, mipmaps, sampling, data: [data], sharedWith }) {
    /** @type {TextureSource} */
    const source = {
      width,
      height,
      ...(data && { data }),
      colorSpace: format.endsWith("srgb") ? "srgb" : "linear",
      mipmaps: mipmaps === "generated",
      ...samplingFields(sampling),
    };
    const shared = this.#sources.get(sharedWith);
    return shared && Object.keys(source).every((field) => shared[field] === source[field]) ? shared : source;
  }
}
