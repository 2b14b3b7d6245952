/** Real WebGL contexts and WebGPU devices, and their loss. */

/** @type {WeakMap<object, WEBGL_lose_context | null>} */
const losers = new WeakMap();

/** @param {"webgl" | "webgl2"} [kind] */
export function openContext(kind = "webgl2") {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  const gl = /** @type {WebGL2RenderingContext | null} */ (canvas.getContext(kind, { antialias: false }));
  if (!gl) throw new Error(`this Chromium gives no ${kind} context`);
  losers.set(gl, gl.getExtension("WEBGL_lose_context"));
  return gl;
}

/** @param {WebGL2RenderingContext} gl */
export async function loseContext(gl) {
  const lost = nextEvent(gl, "webglcontextlost");
  closeContext(gl);
  await lost;
}

/** @param {WebGL2RenderingContext} gl */
export async function restoreContext(gl) {
  const restored = nextEvent(gl, "webglcontextrestored");
  losers.get(gl)?.restoreContext();
  await restored;
}

/**
 * A page may hold only a few contexts, and cannot wait for the collector.
 * @param {WebGL2RenderingContext} gl
 */
export function closeContext(gl) {
  if (!gl.isContextLost()) losers.get(gl)?.loseContext();
}

/**
 * Resolves after the event's other listeners have run.
 * @param {WebGL2RenderingContext} gl
 * @param {string} type
 */
function nextEvent(gl, type) {
  return new Promise((resolve) => {
    const listener = (/** @type {Event} */ event) => {
      event.preventDefault();
      setTimeout(resolve);
    };
    gl.canvas.addEventListener(type, listener, { once: true });
  });
}

export async function openDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this Chromium gives no WebGPU adapter");
  const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
  return adapter.requestDevice({ requiredFeatures });
}

/** @param {"webgl" | "webgpu"} api */
export async function driverName(api) {
  if (api === "webgpu") {
    const device = await openDevice();
    const { vendor, architecture, description } = device.adapterInfo;
    device.destroy();
    return `WebGPU on ${[vendor, architecture, description].join(" ").trim()}`;
  }
  const gl = openContext();
  const name = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  closeContext(gl);
  return `WebGL2 on ${name}`;
}
