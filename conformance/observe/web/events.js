// What the watchers tell their listener. Both APIs give the same events.
/** @import { Owner, Resource } from "./resources.js" */

/**
 * @typedef {{x: number, y: number, z: number, width: number, height: number, depth: number}} Box
 *   In blocks, which are texels unless the format is compressed, and bytes in a buffer.
 * @typedef {{width: number, height: number, depth: number, unit: number, encoding: string}} Grid
 *   An image in blocks of `unit` bytes. Bytes are comparable only under one `encoding`.
 * @typedef {{bytes: Uint8Array, start: number, rowStride: number, imageStride: number, flipped?: boolean}} Rows
 * @typedef {{resource: Resource, key?: number, box?: Box}} Region All of what it does not narrow.
 * @typedef {Region & {key: number, texels: number, isCompressed: boolean, isAccepted: boolean,
 *   read?: () => {grid: Grid, rows: Rows, host?: object, unit: number} | undefined}} TextureWrite
 *   `read` gives the source's content, where it can be read. `unit` is the bytes of a block as the call states it.
 *   `host` is the source if it is a video, a canvas or an image.
 * @typedef {{resource?: Resource, view?: GPUTextureView, sampler?: any, uniform?: {name: string, type: number},
 *   role?: string, isStorage?: boolean, offset?: number, size?: number}} Binding
 *   A buffer, a texture or a sampler. WebGL names the uniform that samples a texture, and gives its sampler with it.
 *   A buffer that the draw reads has the role in which it does, and the bytes from which it is bound.
 * @typedef {{program: object, name: string, call: string}} Uniform
 *   `program` is the same object until the program is linked again. `name` has an index if the location was asked for with one.
 * @typedef {{owner: Owner, targets: Region[], color?: Region, hash: number, isRepeatable: boolean, end?: () => void}} Pass
 *   `hash` covers its commands and state, but not the content of its inputs. A repeatable pass would leave the same
 *   result if it ran again, and have no other effect. A WebGL pass stays open until a later call, or `end`, ends it.
 */

/**
 * @typedef {object} Listener WebGPU's commands are reported when they are submitted.
 * @property {(api: string) => void} [opened] The page got a context or a device.
 * @property {(promise: Promise<unknown>) => void} [waiting] The page asked the GPU for something that takes time.
 * @property {(owner: Owner) => void} [called] A WebGL call that the watcher follows.
 * @property {(error?: unknown, call?: string) => void} [unfollowed] A call could not be understood, and may have written anywhere.
 * @property {(resource: Resource) => void} [made]
 * @property {(resource: Resource, key: number, isNew: boolean) => void} [defined] WebGL gave an image storage.
 *   It is new unless the image already had storage of that size and format.
 * @property {(resource: Resource, key: number) => void} [orphaned] WebGL is about to define an image again, with no data.
 * @property {(resource: Resource) => void} [ended] It was deleted, lost or collected, as its `state` says.
 * @property {(json: string) => void} [uploadCalled] An upload call in the JSON form of SPEC.md, even if it threw.
 *   What it wrote is reported next.
 * @property {(buffer: Resource, offset: number, bytes: Uint8Array, isAccepted: boolean) => void} [bufferWritten]
 * @property {(write: TextureWrite) => void} [textureWritten]
 * @property {(owner: Owner, bytes: number, floats?: ArrayLike<number>) => void} [uniformsSet] `floats` is for a vector.
 * @property {(uniform: Uniform, values: ArrayLike<number>) => void} [uniformSet] Beside that, for a listener that follows each.
 * @property {(source: Resource, start: number, range: Region) => void} [bufferCopied]
 * @property {(source: Resource, layout: Omit<Rows, "bytes">, write: TextureWrite & {box: Box}) => void} [textureCopied] From a buffer.
 * @property {(buffer: Resource, offset: number, range: ArrayBuffer) => void} [mapped] For writing.
 * @property {(buffer: Resource) => void} [unmapping] The last moment at which its ranges can be read.
 * @property {(region: Region) => void} [overwritten] The GPU wrote here.
 * @property {(texture: Resource) => void} [mipmapsGenerated]
 * @property {(pass: Pass) => void} [passEncoded] WebGPU only.
 * @property {(pass: Pass) => void} [passBegan]
 * @property {(pass: Pass, instances: number, bindings: () => Binding[]) => void} [drew] Ask for the bindings at once.
 * @property {(pass: Pass) => void} [passEnded]
 * @property {(count: number) => void} [dispatched]
 */

/** Called as `emit.event?.(…)`, so that an event which nobody listens to costs nothing. @type {Listener} */
export const emit = {};

/** @param {Resource} resource A buffer. @returns {Region} */
export function byteRange(resource, offset = 0, length = Infinity) {
  return { resource, key: 0, box: { x: offset, y: 0, z: 0, width: length, height: 1, depth: 1 } };
}

/** @param {number} z @param {number} depth @returns {Box} */
export function layers(z, depth) {
  return { x: 0, y: 0, z, width: Infinity, height: Infinity, depth };
}
