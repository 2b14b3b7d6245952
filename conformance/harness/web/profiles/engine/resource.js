/** One texture, buffer, mesh or render target, as the application holds it: its source, and the engine's object. */

import { Holdings } from "./holdings.js";
import { IMAGE_MAKERS, bytesOf, makeArray, paint, repaint } from "./sources.js";
import { noteAdapterCall } from "../../tracing.js";
import { KitResource, usesTheKit } from "./kit.js";
import { asObservation } from "./reading.js";
import { unpacked } from "../../rows.js";

/** @import { Adapter } from "gpuconform" */
/** @import { SourceImage, TypedArray } from "./sources.js" */
/** @import { AttributeStep, BufferStep, CopyStep, Definition, Engine, Keeper, MeshStep, Sampling, TextureStep, UpdateStep, WriteStep } from "./types.js" */
/** @typedef {{arrays: TypedArray[], image?: SourceImage}} Source */

const MESH_ATTRIBUTES = ["positions", "colors", "indices", "offsets"];

export class EngineResource {
  /** What stands for it in the engine. @type {unknown} */
  object;
  /** @type {Source} */
  source = { arrays: [] };
  /** @type {Keeper} */
  #engine;
  #step;
  #isInPlace;

  /** @param {Engine | Adapter} engine @param {Definition} step */
  constructor(engine, step) {
    this.#step = step;
    this.holdings = new Holdings(step.name);
    this.#engine = usesTheKit(engine) ? new KitResource(engine, () => this.#step, this.holdings) : engine;
    const { update, announce } = this.#engine;
    this.#isInPlace = !update || Boolean(announce && "inPlace" in step && step.inPlace);
  }

  /** @param {EngineResource | null} through A render target. */
  async draw(through) {
    const target = through && through.#engine;
    if (!(through && target instanceof KitResource))
      return this.#engine.draw(this.object, through?.object ?? null);
    await target.fill(through.object, this.object);
    return target.draw(through.object);
  }

  /** @param {EngineResource} source @param {CopyStep} step */
  copyFrom(source, { sourceX, sourceY, x, y, width, height }) {
    return callEngine(this.#engine, "copy", this.object, source.object, {
      sourceX,
      sourceY,
      x,
      y,
      width,
      height,
    });
  }

  async readBack() {
    return asObservation(await callEngine(this.#engine, "read", this.object), this.#step.op === "buffer");
  }

  dispose() {
    this.holdings.isDisposed = true;
    return this.#engine.dispose(this.object);
  }

  /**
   * @param {Definition} step
   * @param {EngineResource | undefined} lender The texture whose source it takes.
   */
  async define(step, lender) {
    this.#step = step;
    if (lender) {
      this.source = lender.source;
      this.holdings.lenders.add(lender.holdings);
    } else if (step.op === "texture") {
      this.source = await this.#makeSource(step, step.data.map(unpacked));
    } else if (step.op === "mesh") {
      this.source = { arrays: arraysOf(step) };
    } else {
      this.source = { arrays: step.op === "buffer" ? [makeArray(step, unpacked(step.data))] : [] };
    }
    await this.#describe(step.redefines, lender?.object);
  }

  /** @param {UpdateStep} step */
  async update({ level, x, y, z, width, height, layers, data, announced }) {
    const texture = /** @type {TextureStep} */ (this.#step);
    const [region, bytes] = [{ level, x, y, z, width, height, layers }, unpacked(data)];
    const change = { ...region, data: null, image: null };
    const { arrays, image } = this.source;

    if (image instanceof HTMLCanvasElement) {
      repaint(image, bytes, texture.width, texture.height);
      if (announced) await this.#tell(this.#isInPlace ? "announce" : "update", { ...change, image });
    } else if (arrays[level] && (this.#isInPlace || !announced)) {
      paint(bytesOf(arrays[level]), texture, region, bytes);
      if (announced) await this.#tell("announce", change);
    } else if (!announced) {
      return;
    } else if (this.#engine.update && !(texture.source in IMAGE_MAKERS)) {
      await this.#tell("update", { ...change, data: makeArray(texture, bytes) });
    } else {
      // An image, and a first array, are always given whole.
      this.source = await this.#makeSource(texture, [bytes]);
      if (this.#engine.update) await this.#tell("update", { ...change, image: this.source.image });
      else await this.#describe(true, null);
    }
  }

  /** @param {WriteStep} step */
  write({ offset, length, unit, data }) {
    const [[array], bytes] = [this.source.arrays, unpacked(data)];
    const byteOffset = offset * array.BYTES_PER_ELEMENT;
    const change = { offset, length, byteOffset, byteLength: bytes.length, unit, data: null };
    if (!this.#isInPlace)
      return this.#tell("update", {
        ...change,
        data: makeArray(/** @type {BufferStep} */ (this.#step), bytes),
      });
    bytesOf(array).set(bytes, byteOffset);
    return this.#tell("announce", change);
  }

  /** @param {AttributeStep} step */
  updateMesh({ attribute, offset, length, data }) {
    const whole = /** @type {Float32Array} */ (this.source.arrays[MESH_ATTRIBUTES.indexOf(attribute)]);
    const change = { attribute, offset, length, data: whole.subarray(offset, offset + length), whole };
    bytesOf(change.data).set(unpacked(data));
    return this.#tell("update", change);
  }

  /** Of a texture. */
  get size() {
    const { width, height } = /** @type {TextureStep} */ (this.#step);
    return { width, height };
  }

  /** @param {Sampling} sampling */
  async setSampling(sampling) {
    this.#step = { .../** @type {TextureStep} */ (this.#step), sampling };
    this.#adopt(await callEngine(this.#engine, "setSampling", this.object, structuredClone(sampling)));
  }

  /** @param {TextureStep} step @param {Uint8Array[]} levels @returns {Promise<Source>} */
  async #makeSource(step, levels) {
    const [texels] = levels;
    if (!texels || !(step.source in IMAGE_MAKERS)) return { arrays: levels.map((it) => makeArray(step, it)) };
    const old = this.source.image;
    const image =
      step.source === "canvas" && old instanceof HTMLCanvasElement
        ? repaint(old, texels, step.width, step.height)
        : await IMAGE_MAKERS[step.source](texels, step.width, step.height);
    return { arrays: [], image };
  }

  /** @param {boolean} exists @param {unknown} sharedWith */
  async #describe(exists, sharedWith) {
    const description = descriptionOf(this.#step, this.source, sharedWith ?? null);
    this.holdings.add(...this.source.arrays, this.source.image);
    if (exists && this.#engine.redefine)
      return this.#adopt(await this.#engine.redefine(this.object, description));
    if (exists) await this.#engine.dispose(this.object);
    const created = await this.#engine.create(description);
    if (created === undefined) throw new Error("create() returned nothing");
    this.#adopt(created);
  }

  /** @param {"update" | "announce"} method @param {{data: unknown, image?: unknown}} change */
  async #tell(method, change) {
    this.holdings.add(change.data, change.image);
    this.#adopt(await callEngine(this.#engine, method, this.object, change));
  }

  /** @param {unknown} returned */
  #adopt(returned) {
    this.object = returned ?? this.object;
    this.holdings.add(returned);
  }
}

/** @param {any} engine @param {keyof Engine} method An optional one. @param {unknown[]} args */
export function callEngine(engine, method, ...args) {
  if (!engine[method]) throw new Error(`the engine has no ${method}()`);
  noteAdapterCall(method, ...args);
  return Reflect.apply(engine[method], engine, args);
}

/** @param {MeshStep} step */
function arraysOf({ positions, colors, colorArray, indices, indexArray, offsets }) {
  const given = [
    ["Float32Array", positions],
    [colorArray, colors],
    [indexArray, indices],
  ];
  if (offsets) given.push(["Float32Array", offsets]);
  return given.map(([array, data]) => makeArray({ array, source: "array" }, unpacked(data)));
}

/** @param {Definition} step @param {Source} source @param {unknown} sharedWith */
function descriptionOf(step, { arrays, image }, sharedWith) {
  if (step.op === "buffer") return { type: step.op, role: step.role, data: arrays[0] };
  if (step.op === "target") {
    const { width, height, format = "rgba8unorm", depth = false, samples = 1 } = step;
    return { type: step.op, width, height, format, depth, samples };
  }
  if (step.op === "mesh") {
    const [positions, colors, indices, offsets = null] = arrays;
    return {
      type: step.op,
      positions,
      colors,
      colorSize: colors instanceof Uint8Array ? 4 : 3,
      indices,
      offsets,
    };
  }
  const { op: type, dimension, format, width, height, layers, mipmaps, flipY, premultiply } = step;
  const source = { data: [...arrays], image: image ?? null, flipY, premultiply, sharedWith };
  return {
    type,
    dimension,
    format,
    width,
    height,
    layers,
    mipmaps,
    sampling: structuredClone(step.sampling),
    ...source,
  };
}
