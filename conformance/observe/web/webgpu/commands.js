// What WebGPU's command buffers draw, read and write. It all takes effect when they are submitted.
import { sourceBytes } from "../calls.js";
import { byteRange, emit, layers } from "../events.js";
import { mix } from "../hashing.js";
import { facts, observe, patch } from "../patch.js";
import { imageKey } from "../resources.js";
import { toInteger } from "../gl/arguments.js";
import { describePipeline } from "./pipelines.js";
import { deviceOwner, gpuResource, textureWrite } from "./uploads.js";
/** @import { Binding, Pass, Region } from "../events.js" */
/** @import { Owner } from "../resources.js" */

/** @typedef {Region & Binding & {isStorage: boolean, identity: unknown[], handle: object, descriptor?: any}} Bound */

const SAMPLER_MEMBERS =
  "magFilter minFilter mipmapFilter addressModeU addressModeV addressModeW lodMinClamp lodMaxClamp maxAnisotropy";
/** @type {Record<string, string>} */
const BUFFER_ROLES = { setVertexBuffer: "vertex", setIndexBuffer: "index" };
const VIEW_MEMBERS =
  "format dimension aspect swizzle baseMipLevel mipLevelCount baseArrayLayer arrayLayerCount";

/** The places of a command's sequences, dictionaries and strings. @type {Record<string, number[]>} */
const NOT_NUMBERS = { executeBundles: [0], setBindGroup: [2], setBlendConstant: [0], setIndexBuffer: [1] };

/** As WebIDL converts an argument that is none of the API's objects. @param {any} value */
const asNumber = (value) => ((value ?? null) === null || value[Symbol.toStringTag] ? value : Number(value));

/** A descriptor may have getters on its prototype, and may be reused. @param {any} descriptor @param {string} members */
const copyOf = (descriptor, members) =>
  Object.fromEntries(members.split(" ").map((member) => [member, converted(member, descriptor?.[member])]));
/** @param {string} member @param {any} value */
const converted = (member, value) =>
  value === undefined ? value : /^(base|lod|max)|Count$/.test(member) ? Number(value) : String(value);
/** What a sampler or a view was made from. @param {any} handle */
export const descriptorOf = (handle) => facts.get(handle)?.descriptor;
/** @param {GPUTextureView} view @returns {GPUTexture | undefined} */
export const textureOfView = (view) => facts.get(view)?.handle;

/** The commands of a pass or a render bundle. */
class Commands {
  hash = 0;
  /** @type {{instances: number, bindings: () => Binding[]}[]} */
  draws = [];
  dispatches = 0;
  /** Whether its result depends on what the target held: it blends, or uses the stencil. */
  accumulates = false;
  /** Null stands for a bind group that was not understood. @type {Set<Region | null>} */
  writes = new Set();
  /** @type {({hash: number, entries: [number, any][], dynamic?: number[]} | undefined)[]} */
  groups = [];
  /** The dynamic offsets of each group. @type {number[][]} */
  offsets = [];
  indexBytes = 0;
  /** The vertex buffers by slot, and the index and indirect buffers. @type {Map<unknown, Binding>} */
  buffers = new Map();
  /** @type {import("./pipelines.js").Pipeline | undefined} */
  pipeline;

  /** @param {Owner} owner */
  constructor(owner) {
    this.owner = owner;
  }

  /** @param {string} name @param {any[]} args */
  note(name, args) {
    args = args.map((each, at) => (NOT_NUMBERS[name]?.includes(at) ? each : asNumber(each)));
    if (name === "executeBundles") return [...args[0]].forEach((bundle) => this.#include(facts.get(bundle)));
    const buffer = args.find((argument) => argument instanceof GPUBuffer);
    const slot = name === "setVertexBuffer" ? args[0] : name;
    if (buffer)
      this.buffers.set(slot, {
        resource: gpuResource(buffer),
        role: BUFFER_ROLES[name] ?? "indirect",
        ...(name in BUFFER_ROLES && { offset: args[2], size: args[3] }),
      });
    else this.buffers.delete(slot);
    if (name === "setBindGroup") {
      const [index, group, offsets, start = 0, length] = args;
      this.groups[index] = group ? facts.get(group) : { hash: 0, entries: [] };
      this.offsets[index] = [
        ...((length === undefined ? offsets : offsets.subarray(start, start + length)) ?? []),
      ];
      args = [index, this.groups[index]?.hash, this.offsets[index]];
    } else if (name === "setIndexBuffer") this.indexBytes = args[1] === "uint16" ? 2 : 4;
    else if (name === "setPipeline") this.pipeline = facts.get(args[0]);
    else if (name === "setImmediates")
      emit.uniformsSet?.(this.owner, sourceBytes(args[1], args[2], args[3]).length);
    else if (!name.startsWith("set")) {
      const bindings = this.#runShaders(name, args);
      this.buffers.delete(name);
      if (name.startsWith("dispatch")) this.dispatches++;
      else this.draws.push({ instances: buffer ? 1 : (args[1] ?? 1), bindings: () => bindings });
    }
    this.hash = mix(mix(this.hash, name), args);
  }

  /** @param {string} name @param {any[]} args */
  #runShaders(name, args) {
    const bindings = [...this.buffers].map(([slot, bound]) => {
      if (bound.role === "index" && !name.includes("Indexed")) return { resource: bound.resource };
      if (bound.role === "indirect") return bound;
      const skipped = this.#bytesSkipped(slot, name, args);
      return { ...bound, offset: (bound.offset ?? 0) + skipped, size: bound.size && bound.size - skipped };
    });
    this.accumulates ||= this.pipeline?.accumulates ?? true;
    this.groups.forEach((group, index) => {
      if (!group) return this.writes.add(null);
      for (const [binding, bound] of group.entries) {
        const moved = this.offsets[index][group.dynamic?.indexOf(binding) ?? -1];
        bindings.push(moved ? { ...bound, offset: bound.offset + moved } : bound);
        if (bound.isStorage && !this.pipeline?.readOnly.has(`${index},${binding}`)) this.writes.add(bound);
      }
    });
    return bindings;
  }

  /** Before the draw begins to read a buffer. @param {unknown} slot @param {string} name @param {any[]} args */
  #bytesSkipped(slot, name, args) {
    if (name !== "draw" && name !== "drawIndexed") return 0;
    if (slot === "setIndexBuffer") return (args[2] ?? 0) * this.indexBytes;
    const [firstVertex = 0, firstInstance = 0] = args.slice(name === "draw" ? 2 : 3);
    const layout = this.pipeline?.layouts[Number(slot)];
    return layout ? layout.stride * (layout.isInstanced ? firstInstance : firstVertex) : 0;
  }

  /** @param {Commands} bundle */
  #include(bundle) {
    this.hash = mix(this.hash, bundle.hash);
    this.accumulates ||= bundle.accumulates;
    for (const draw of bundle.draws) this.draws.push(draw);
    for (const write of bundle.writes) this.writes.add(write);
  }

  run() {
    emit.dispatched?.(this.dispatches);
    for (const region of this.writes)
      region ? emit.overwritten?.(region) : emit.unfollowed?.(undefined, "createBindGroup");
  }
}

/** A view holds its texture, here as in the API. @param {GPUTexture} handle @param {GPUTextureView} [view] @returns {Bound} */
function describeView(handle, view, descriptor = copyOf({}, VIEW_MEMBERS)) {
  const { baseMipLevel = 0, baseArrayLayer = 0, arrayLayerCount = Infinity } = descriptor;
  const [resource, key] = [gpuResource(handle), imageKey(baseMipLevel)];
  const box = layers(baseArrayLayer, handle.dimension === "3d" ? Infinity : arrayLayerCount);
  const isStorage = Boolean(handle.usage & GPUTextureUsage.STORAGE_BINDING);
  return {
    resource,
    key,
    box,
    handle,
    view,
    descriptor,
    isStorage,
    identity: [resource.id, Object.values(descriptor)],
  };
}

/** @param {any} bound @returns {Bound} For a sampler or an external texture, it has no resource. */
function describeBinding(bound) {
  if (bound instanceof GPUTexture) return describeView(bound);
  const handle = bound instanceof GPUBuffer ? bound : bound.buffer;
  if (!handle) return facts.get(bound) ?? {};
  // A dynamic offset can move the range up, but not down.
  const region = byteRange(gpuResource(handle), asNumber(bound.offset));
  const isStorage = Boolean(handle.usage & GPUBufferUsage.STORAGE);
  const role = handle.usage & GPUBufferUsage.UNIFORM ? "uniform" : "storage";
  const [offset = 0, size] = [bound.offset, bound.size].map(asNumber);
  return {
    ...region,
    handle,
    isStorage,
    role,
    offset,
    size,
    identity: [region.resource.id, bound.offset, size],
  };
}

/** @param {Iterable<GPUBindGroupEntry>} given @param {number[]} [dynamic] The bindings that take an offset, in order. */
function describeBindGroup(given, dynamic) {
  let hash = 0;
  const entries = [...given].map(({ binding, resource }) => {
    const bound = describeBinding(resource);
    hash = mix(hash, [binding, bound.identity ?? resource]);
    return [Number(binding), bound];
  });
  return "next" in given ? undefined : { hash, entries, dynamic };
}

/** @param {any} descriptor @param {Commands} commands @returns {() => void} What submitting the pass does. */
function renderPass({ colorAttachments, depthStencilAttachment, occlusionQuerySet }, commands) {
  if ("next" in colorAttachments) throw new TypeError("the call has used this iterable up");
  /** @type {Pass} */
  const pass = { owner: commands.owner, targets: [], hash: 0, isRepeatable: false };
  let loads = false;
  for (const attachment of [...colorAttachments, depthStencilAttachment].filter(Boolean)) {
    const { view, resolveTarget, ...operations } = attachment;
    const written = [view, resolveTarget].filter(Boolean).map(describeBinding);
    if (attachment !== depthStencilAttachment) pass.color ??= written[0];
    pass.targets.push(...written);
    loads ||= [operations.loadOp, operations.stencilLoadOp].includes("load");
    commands.hash = mix(commands.hash, [written.map(({ identity }) => identity), operations]);
  }
  emit.passEncoded?.(pass);
  return () => {
    pass.hash = commands.hash;
    pass.isRepeatable = commands.writes.size === 0 && !occlusionQuerySet && !(loads && commands.accumulates);
    emit.passBegan?.(pass);
    for (const { instances, bindings } of commands.draws) emit.drew?.(pass, instances, bindings);
    for (const target of pass.targets) emit.overwritten?.(target);
    commands.run();
    emit.passEnded?.(pass);
  };
}

function watchDevice() {
  const on = observe.bind(null, GPUDevice.prototype);
  on("createShaderModule", (_, [{ code }], module) => facts.set(module, code));
  on("create(Render|Compute)Pipeline", (_, [descriptor], pipeline) =>
    facts.set(pipeline, describePipeline(descriptor)),
  );
  on("create(Render|Compute)PipelineAsync", (_, [descriptor], promise) => {
    const described = describePipeline(descriptor);
    emit.waiting?.(promise);
    promise.then((/** @type {object} */ pipeline) => facts.set(pipeline, described)).catch(() => {});
  });
  on("createSampler", (_, [given], sampler) =>
    facts.set(sampler, { sampler, descriptor: copyOf(given, SAMPLER_MEMBERS) }),
  );
  on("createBindGroupLayout", (_, [{ entries }], layout) => {
    const dynamic = [...entries]
      .filter(({ buffer }) => buffer?.hasDynamicOffset)
      .map(({ binding }) => Number(binding));
    facts.set(
      layout,
      dynamic.sort((one, other) => one - other),
    );
  });
  on("createBindGroup", (_, [{ entries, layout }], group) =>
    facts.set(group, describeBindGroup(entries, facts.get(layout))),
  );
  on("createCommandEncoder", (device, _, encoder) =>
    facts.set(encoder, { owner: deviceOwner(device), effects: [] }),
  );
  on("createRenderBundleEncoder", (device, _, encoder) =>
    facts.set(encoder, new Commands(deviceOwner(device))),
  );
  observe(GPUTexture.prototype, "createView", (texture, [given], view) =>
    facts.set(view, describeView(texture, view, copyOf(given, VIEW_MEMBERS))),
  );
}

function watchEncoder() {
  /** @param {string} name @param {(args: any[], begin: () => Commands) => () => void} effectOf */
  function onSubmit(name, effectOf) {
    observe(GPUCommandEncoder.prototype, name, (encoder, args, pass) => {
      const { owner, effects } = facts.get(encoder);
      // The first entry stands if the arguments cannot be understood.
      const index = effects.push(() => emit.unfollowed?.(undefined, name)) - 1;
      effects[index] = effectOf(args, () => facts.set(pass, new Commands(owner)).get(pass));
    });
  }
  const writes = (/** @type {Region} */ region) => () => emit.overwritten?.(region);
  /** @param {GPUBuffer} buffer @param {number[]} range */
  const writesRange = (buffer, ...range) => writes(byteRange(gpuResource(buffer), ...range));
  onSubmit("copyBufferToBuffer", (args) => {
    const [from, start, to, offset, size] =
      args[1] instanceof GPUBuffer ? [args[0], 0, args[1], 0, args[2]] : args;
    const [source, buffer] = [from, to].map(gpuResource);
    const range = byteRange(buffer, toInteger(offset), toInteger(size ?? from.size - start));
    return () => emit.bufferCopied?.(source, toInteger(start), range);
  });
  onSubmit("clearBuffer", ([buffer, offset, size]) => writesRange(buffer, offset, size));
  onSubmit("resolveQuerySet", ([, , count, buffer, offset]) => writesRange(buffer, offset, count * 8));
  onSubmit("copyTextureToBuffer", ([, { buffer, offset }]) => writesRange(buffer, offset));
  onSubmit("copyTextureToTexture", ([, destination, size]) => writes(textureWrite(destination, size)));
  onSubmit("copyBufferToTexture", ([{ buffer, offset, bytesPerRow, rowsPerImage }, destination, size]) => {
    const [source, write, rowStride] = [
      gpuResource(buffer),
      textureWrite(destination, size),
      toInteger(bytesPerRow),
    ];
    const layout = { start: toInteger(offset), rowStride, imageStride: rowStride * toInteger(rowsPerImage) };
    return () => emit.textureCopied?.(source, layout, write);
  });
  onSubmit("beginRenderPass", ([descriptor], begin) => renderPass(descriptor, begin()));
  onSubmit("beginComputePass", (_, begin) => Commands.prototype.run.bind(begin()));
  for (const { prototype } of [GPUCommandEncoder, GPURenderBundleEncoder])
    observe(prototype, "finish", (encoder, _, finished) => facts.set(finished, facts.get(encoder)));
  observe(GPUQueue.prototype, "submit", (_, [commandBuffers]) => {
    for (const each of commandBuffers) for (const effect of facts.get(each).effects.splice(0)) effect();
  });
  // An iterator can be read only once, and both the API and the observer above need it.
  patch(GPUQueue.prototype, "submit", (original, queue, args) =>
    original.apply(queue, args[0]?.next ? [[...args[0]]] : args),
  );
}

export function watchWebGpuCommands() {
  watchDevice();
  watchEncoder();
  for (const { prototype } of [GPURenderPassEncoder, GPUComputePassEncoder, GPURenderBundleEncoder]) {
    observe(prototype, "(set|draw|multiDraw|dispatch|execute).*", (pass, args, _, name) =>
      facts.get(pass).note(name, args),
    );
  }
}
