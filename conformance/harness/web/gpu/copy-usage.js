/** Lets the harness copy from WebGPU's storage. The target must neither see that nor gain by it. */

import { observe, patch } from "../../../observe/web/patch.js";
import { EngineWatch } from "../profiles/engine/watch.js";
import { noteApiError } from "../steps.js";

/** Those to which COPY_SRC was added. @type {WeakSet<object>} */
const madeCopyable = new WeakSet();

/** Only an engine's buffers are read. @param {GPUBufferDescriptor} descriptor */
function isReadBuffer({ usage }) {
  const { VERTEX, INDEX, UNIFORM, STORAGE, MAP_READ, MAP_WRITE } = GPUBufferUsage;
  return (
    EngineWatch.current && usage & (VERTEX | INDEX | UNIFORM | STORAGE) && !(usage & (MAP_READ | MAP_WRITE))
  );
}

/** An engine's textures are read by a shader, but for a target that it may return as a frame. @param {GPUTextureDescriptor} descriptor */
function isReadTexture({ usage, format, sampleCount = 1 }) {
  const isTransient = usage & Reflect.get(GPUTextureUsage, "TRANSIENT_ATTACHMENT");
  const isShown =
    usage & (GPUTextureUsage.RENDER_ATTACHMENT | (EngineWatch.current ? 0 : GPUTextureUsage.TEXTURE_BINDING));
  return isShown && !isTransient && sampleCount === 1 && `${format}`.includes("8unorm");
}

/** @param {GPUTexture} texture */
export const isCopyable = (texture) =>
  madeCopyable.has(texture) || Boolean(texture.usage & GPUTextureUsage.COPY_SRC);

/** @param {string} creator @param {number} flag @param {(descriptor: any) => unknown} isRead */
function addCopyUsage(creator, flag, isRead) {
  patch(GPUDevice.prototype, creator, (original, device, args) => {
    const usage = Number(args[0]?.usage);
    if (!usage || usage & flag || !isRead(args[0])) return original.apply(device, args);
    const made = original.call(device, Object.create(args[0], { usage: { value: usage | flag } }));
    madeCopyable.add(made);
    return Object.defineProperty(made, "usage", { value: usage });
  });
}

export function makeStorageCopyable() {
  addCopyUsage("createBuffer", GPUBufferUsage.COPY_SRC, isReadBuffer);
  addCopyUsage("createTexture", GPUTextureUsage.COPY_SRC, isReadTexture);
  observe(GPUCommandEncoder.prototype, "copy.*", (_, [source], __, name) => {
    if (madeCopyable.has(source.buffer ?? source.texture ?? source))
      noteApiError(`the source of ${name} lacks the usage COPY_SRC`);
  });
}
