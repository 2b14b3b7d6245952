// What every WebGPU renderer needs of its device.

/**
 * Memoizes `build` for each device and key. A lost device is replaced, so nothing here goes stale.
 * @template Key, Built
 * @param {(device: GPUDevice, key: Key) => Built} build
 * @returns {(device: GPUDevice, key: Key) => Built}
 */
export function perDevice(build) {
  /** @type {WeakMap<GPUDevice, Map<Key, Built>>} */
  const devices = new WeakMap();
  return (device, key) => {
    const built = devices.get(device) ?? new Map();
    devices.set(device, built);
    if (!built.has(key)) built.set(key, build(device, key));
    return built.get(key);
  };
}

/**
 * Returns a zeroed texture that can be sampled, copied to and from, and rendered into.
 * @param {GPUDevice} device
 * @param {number} mipLevelCount
 * @param {GPUTextureFormat} format
 * @param {number} width
 * @param {number} height
 */
export function createStorage(device, mipLevelCount, format, width, height) {
  const { TEXTURE_BINDING, COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | COPY_DST | COPY_SRC | RENDER_ATTACHMENT;
  return device.createTexture({ size: [width, height], format, mipLevelCount, usage });
}

/**
 * Begins a pass that clears `view` to zero.
 * @param {GPUCommandEncoder} encoder
 * @param {GPUTextureView} view
 * @param {GPURenderPipeline} pipeline
 * @param {number} [depthSlice] For a view of a 3D texture.
 */
export function beginPass(encoder, view, pipeline, depthSlice) {
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, depthSlice, loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  return pass;
}

/**
 * @param {GPUDevice} device
 * @param {GPURenderPipeline} pipeline
 * @param {GPUBindingResource[]} resources In the order of their bindings in group 0.
 */
export function createBindGroup(device, pipeline, resources) {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}
