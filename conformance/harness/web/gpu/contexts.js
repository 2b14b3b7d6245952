/** Real WebGL contexts and WebGPU devices, and their loss. */

export const IS_FIREFOX = navigator.userAgent.includes("Firefox/");

/** What engines leave behind on a context or a device goes only with it. */
export const PROGRAMS_PER_HANDLE = 250;

/** @type {WeakMap<object, WEBGL_lose_context | null>} */
const losers = new WeakMap();
const openers = new WeakSet();

/** Whether the harness made this canvas, or asked for this adapter. @param {object} opener */
export const isOurs = (opener) => openers.has(opener);

/** @param {WebGL2RenderingContext} gl */
export function makeLosable(gl) {
  losers.set(gl, gl.getExtension("WEBGL_lose_context"));
}

/** @param {"webgl" | "webgl2"} [kind] */
export function openContext(kind = "webgl2") {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  openers.add(canvas);
  const gl = /** @type {WebGL2RenderingContext | null} */ (canvas.getContext(kind, { antialias: false }));
  if (!gl) throw new Error(`this browser gives no ${kind} context`);
  makeLosable(gl);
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
  if (!adapter) throw new Error("this browser gives no WebGPU adapter");
  openers.add(adapter);
  const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
  return adapter.requestDevice({ requiredFeatures });
}

/** @param {"webgl" | "webgpu"} api */
export async function driverName(api) {
  if (api === "webgpu") {
    const device = await openDevice();
    const { vendor, architecture, description, isFallbackAdapter } = device.adapterInfo;
    device.destroy();
    // Firefox names no adapter.
    const name = [vendor, architecture, description].join(" ").trim();
    return `WebGPU on ${name || (isFallbackAdapter ? "a software adapter" : "a hardware adapter")}`;
  }
  const gl = openContext();
  const name = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  closeContext(gl);
  return `WebGL2 on ${name}`;
}

/** For `instanceof`. The harness calls only what both versions have on a context that may be of either. */
export const AnyWebGL = /** @type {typeof WebGL2RenderingContext} */ (
  /** @type {unknown} */ ({
    [Symbol.hasInstance]: (/** @type {unknown} */ it) =>
      it instanceof WebGL2RenderingContext || it instanceof WebGLRenderingContext,
  })
);
