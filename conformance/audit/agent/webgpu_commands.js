// What WebGPU's command buffers draw, read and write. It all takes effect when they are submitted.
import { identityOf, mix } from "./hashing.js";
import { awaited, observe, sourceBytes } from "./hooks.js";
import { countActivity, judgePass, noteStack } from "./ledger.js";
import { forgetEverything, progress } from "./resources.js";
import { destinationBox, gpuResource } from "./webgpu_uploads.js";
/** @import { Resource } from "./resources.js" */

/**
 * @typedef {{resource: Resource, storage: boolean, write: () => void, key: unknown[]}} Binding
 * @typedef {{hash: number, bindings: Map<number, Binding>}} BindGroup
 * @typedef {{readOnly: Set<string>, accumulates: boolean}} Pipeline
 */

/** The commands of a pass or a render bundle. */
class Commands {
  hash = 0;
  draws = 0;
  dispatches = 0;
  /** Whether its result depends on what the target held: it blends, or uses the stencil. */
  accumulates = false;
  /** @type {Set<Resource>} */
  inputs = new Set();
  /** @type {Set<() => void>} */
  writes = new Set();
  /** @type {(BindGroup | undefined)[]} */
  groups = [];
  /** @type {Pipeline | undefined} */
  pipeline;

  runShaders() {
    this.accumulates ||= this.pipeline?.accumulates ?? true;
    this.groups.forEach((group, index) => {
      if (!group) return this.writes.add(forgetEverything);
      for (const [binding, { resource, storage, write }] of group.bindings) {
        this.inputs.add(resource);
        if (storage && !this.pipeline?.readOnly.has(`${index},${binding}`)) this.writes.add(write);
      }
    });
  }

  /** @param {Commands} bundle */
  include(bundle) {
    this.hash = mix(this.hash, bundle.hash);
    this.draws += bundle.draws;
    this.accumulates ||= bundle.accumulates;
    for (const input of bundle.inputs) this.inputs.add(input);
    for (const write of bundle.writes) this.writes.add(write);
  }
}

/** @type {WeakMap<object, any>} What is known of each shader, pipeline, view, bind group, encoder and pass. */
const facts = new WeakMap();

const WGSL_BINDING = /((?:@\w+\s*\([^()]*\)\s*)*)\bvar\s*(<[^>]*>)?\s*[^\s:;=]+\s*:\s*(\w+)/g;

/** The "group,binding" of all that the shaders plainly cannot write. @param {string} code */
function readOnlyBindings(code) {
  const [readOnly, writable] = [new Set(), new Set()];
  for (const [, attributes, space, type] of code
    .replace(/\/\/.*|\/\*[^]*?\*\//g, " ")
    .matchAll(WGSL_BINDING)) {
    const writes = space ? space.includes("read_write") : type.startsWith("texture_storage");
    const numbers = ["group", "binding"].map(
      (name) => attributes.match(`@${name}\\s*\\(\\s*(\\d+)\\s*\\)`)?.[1],
    );
    if (numbers.includes(undefined) && writes) return new Set();
    (!writes && (space || type.startsWith("texture_")) ? readOnly : writable).add(numbers.join());
  }
  return new Set([...readOnly].filter((key) => !writable.has(key)));
}

/** @param {any} descriptor @returns {Pipeline} */
function describePipeline({ vertex, fragment, compute, depthStencil }) {
  const modules = new Set([vertex, fragment, compute].filter(Boolean).map((stage) => stage.module));
  const blends = [...(fragment?.targets ?? [])].some((target) => target?.blend);
  return {
    readOnly: readOnlyBindings([...modules].map((module) => facts.get(module)).join("\n")),
    accumulates: blends || Boolean(depthStencil?.format.includes("stencil")),
  };
}

/** @param {GPUTexture} texture @param {GPUTextureViewDescriptor} view @returns {Binding} */
function describeView(texture, view = {}) {
  const resource = gpuResource(texture);
  const { baseMipLevel = 0, baseArrayLayer = 0, arrayLayerCount = Infinity } = view;
  const depth = texture.dimension === "3d" ? Infinity : arrayLayerCount;
  const box = { x: 0, y: 0, z: baseArrayLayer, width: Infinity, height: Infinity, depth };
  return {
    resource,
    storage: Boolean(texture.usage & GPUTextureUsage.STORAGE_BINDING),
    write: () => resource.forget(baseMipLevel, box),
    key: [identityOf(texture), { ...view, label: "" }],
  };
}

/** @param {any} bound @returns {Binding | undefined} Nothing for a sampler or an external texture. */
function describeBinding(bound) {
  if (bound instanceof GPUTexture) return describeView(bound, {});
  const buffer = bound instanceof GPUBuffer ? bound : bound.buffer;
  if (!buffer) return facts.get(bound);
  const resource = gpuResource(buffer);
  return {
    resource,
    storage: Boolean(buffer.usage & GPUBufferUsage.STORAGE),
    // A dynamic offset can move the range up, but not down.
    write: () => resource.forgetRange(bound.offset ?? 0, Infinity),
    key: [identityOf(buffer), bound.offset, bound.size],
  };
}

/** @param {GPUBindGroupEntry[]} entries @returns {BindGroup} */
function describeBindGroup(entries) {
  const group = { hash: 0, bindings: new Map() };
  entries.forEach(({ binding, resource }) => {
    const described = describeBinding(resource);
    group.hash = mix(group.hash, [binding, described?.key ?? resource]);
    if (described) group.bindings.set(binding, described);
  });
  return group;
}

/** @param {any} descriptor @param {Commands} commands @returns {() => void} What submitting the pass does. */
function renderPass({ colorAttachments, depthStencilAttachment, occlusionQuerySet }, commands) {
  /** @type {Binding[]} */
  const views = [];
  let loads = false;
  for (const attachment of [...colorAttachments.filter(Boolean), depthStencilAttachment ?? {}]) {
    const { view, resolveTarget, ...operations } = attachment;
    const written = [view, resolveTarget]
      .filter(Boolean)
      .map((each) => /** @type {Binding} */ (describeBinding(each)));
    views.push(...written);
    loads ||= [operations.loadOp, operations.stencilLoadOp].includes("load");
    commands.hash = mix(commands.hash, [written.map(({ key }) => key), operations]);
  }
  const targets = views.map(({ resource }) => resource);
  if (lastEncoded.get(targets[0]) === progress.frame) noteStack(targets[0]);
  lastEncoded.set(targets[0], progress.frame);
  return () => {
    const before = targets.map(({ version, renderedBy }) => ({ version, renderedBy }));
    const hash = mix(
      commands.hash,
      [...commands.inputs].map(({ version }) => version),
    );
    const pure = commands.writes.size === 0 && !occlusionQuerySet && !(loads && commands.accumulates);
    for (const { write } of views) write();
    countActivity("passes");
    runCommands(commands);
    judgePass(targets, before, pure && commands.draws > 0 ? hash : null);
  };
}

/** The frame in which a pass on each target was last encoded. @type {WeakMap<Resource, number>} */
const lastEncoded = new WeakMap();

/** @param {Commands} commands */
function runCommands(commands) {
  countActivity("draws", commands.draws);
  countActivity("dispatches", commands.dispatches);
  for (const write of commands.writes) write();
}

function watchDevice() {
  const device = GPUDevice.prototype;
  observe(device, "createShaderModule", (_, [{ code }], module) => facts.set(module, code));
  for (const name of ["createRenderPipeline", "createComputePipeline"]) {
    observe(device, name, (_, [descriptor], pipeline) => facts.set(pipeline, describePipeline(descriptor)));
    observe(device, `${name}Async`, (_, [descriptor], promise) => {
      const described = describePipeline(descriptor);
      awaited(promise, (pipeline) => facts.set(pipeline, described));
    });
  }
  observe(device, "createBindGroup", (_, [{ entries }], group) =>
    facts.set(group, describeBindGroup(entries)),
  );
  observe(device, "createCommandEncoder", (_, __, encoder) => facts.set(encoder, []));
  observe(device, "createRenderBundleEncoder", (_, __, encoder) => facts.set(encoder, new Commands()));
  observe(GPUTexture.prototype, "createView", (texture, [view], result) =>
    facts.set(result, describeView(texture, view)),
  );
}

function watchEncoder() {
  /** @param {string} name @param {(args: any[], result: any) => () => void} effectOf */
  function onSubmit(name, effectOf) {
    observe(GPUCommandEncoder.prototype, name, (encoder, args, result) => {
      // The first entry stands if the arguments cannot be understood.
      const effects = facts.get(encoder);
      effects[effects.push(forgetEverything) - 1] = effectOf(args, result);
    });
  }
  /** @param {GPUBuffer} buffer */
  const writesRange =
    (buffer, offset = 0, size = Infinity) =>
    () =>
      gpuResource(buffer).forgetRange(offset, size);
  onSubmit("copyBufferToBuffer", (args) =>
    args[1] instanceof GPUBuffer
      ? writesRange(args[1], 0, args[2] ?? args[0].size)
      : writesRange(args[2], args[3], args[4]),
  );
  onSubmit("clearBuffer", ([buffer, offset, size]) => writesRange(buffer, offset, size));
  onSubmit("resolveQuerySet", ([, , count, buffer, offset]) => writesRange(buffer, offset, count * 8));
  onSubmit("copyTextureToBuffer", ([, { buffer, offset }]) => writesRange(buffer, offset));
  for (const name of ["copyBufferToTexture", "copyTextureToTexture"]) {
    onSubmit(name, ([, destination, size]) => {
      const [texture, level] = [gpuResource(destination.texture), destination.mipLevel ?? 0];
      const box = destinationBox(destination, size);
      return () => texture.forget(level, box);
    });
  }
  onSubmit("beginRenderPass", ([descriptor], pass) =>
    renderPass(descriptor, facts.set(pass, new Commands()).get(pass)),
  );
  onSubmit("beginComputePass", (_, pass) =>
    runCommands.bind(null, facts.set(pass, new Commands()).get(pass)),
  );
  for (const { prototype } of [GPUCommandEncoder, GPURenderBundleEncoder]) {
    observe(prototype, "finish", (encoder, _, finished) => facts.set(finished, facts.get(encoder)));
  }
  observe(GPUQueue.prototype, "submit", (_, [commandBuffers]) => {
    if (Symbol.iterator in commandBuffers && "next" in commandBuffers) forgetEverything();
    for (const commandBuffer of commandBuffers)
      for (const effect of facts.get(commandBuffer).splice(0)) effect();
  });
}

/** @param {string} name @param {Commands} commands @param {any[]} args */
function noteCommand(name, commands, args) {
  if (name === "executeBundles")
    return args[0].forEach((/** @type {object} */ bundle) => commands.include(facts.get(bundle)));
  if (name === "setBindGroup") {
    const [index, group, offsets, start = 0, length] = args;
    commands.groups[index] = group ? facts.get(group) : { hash: 0, bindings: new Map() };
    args = [
      index,
      commands.groups[index]?.hash,
      length === undefined ? offsets : offsets.subarray(start, start + length),
    ];
  } else if (name === "setPipeline") commands.pipeline = facts.get(args[0]);
  else if (name === "setImmediates")
    countActivity("uniform_bytes", sourceBytes(args[1], args[2], args[3]).length);
  else if (/^(draw|multiDraw|dispatch)/.test(name)) {
    commands[name.startsWith("dispatch") ? "dispatches" : "draws"]++;
    commands.runShaders();
  }
  for (const argument of args) if (argument instanceof GPUBuffer) commands.inputs.add(gpuResource(argument));
  commands.hash = mix(mix(commands.hash, name), args);
}

export function watchWebGpuCommands() {
  watchDevice();
  watchEncoder();
  for (const { prototype } of [GPURenderPassEncoder, GPUComputePassEncoder, GPURenderBundleEncoder]) {
    for (const name of Object.keys(prototype).filter((key) =>
      /^(set|draw|multiDraw|dispatch|execute)/.test(key),
    )) {
      observe(prototype, name, (pass, args) => noteCommand(name, facts.get(pass), args));
    }
  }
}
