/** Tries what a browser is known to get wrong, so that no engine is blamed for it. */

import { patch } from "../../../observe/web/patch.js";
import { IS_FIREFOX, closeContext, openContext, openDevice } from "./contexts.js";
import { IMAGE_MAKERS } from "../profiles/engine/sources.js";
import { linkProgram } from "./webgl-fetch.js";

/**
 * @template Handle
 * @typedef {{kinds: RegExp, browser: string, works(handle: Handle): boolean | Promise<boolean>}} Probe
 */

/** Premultiplying it loses its colour. */
const FAINT_TEXEL = new Uint8Array([111, 55, 41, 29]);

/** @type {Probe<WebGL2RenderingContext>[]} */
const WEBGL = [
  {
    kinds: /^astc/,
    browser: "refuses to update a part of an ASTC texture",
    works(gl) {
      const format = gl.getExtension("WEBGL_compressed_texture_astc")?.COMPRESSED_RGBA_ASTC_4x4_KHR;
      if (!format) return true;
      gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 8, 4, 0, new Uint8Array(32));
      gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, format, new Uint8Array(16));
      return !gl.getError();
    },
  },
  {
    kinds: /^(flip|premultiply)-arrays$/,
    browser: "refuses to flip or premultiply a part of an array",
    works(gl) {
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
      gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 2);
      gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(8));
      return !gl.getError();
    },
  },
];

/** @type {Probe<GPUDevice>[]} */
const WEBGPU = [
  {
    kinds: /^bitmap$/,
    browser: "alters the colour of a translucent ImageBitmap that it copies",
    works: async (device) => String(await copied(device, "bitmap")) === String(FAINT_TEXEL),
  },
  {
    kinds: /^video-frame$/,
    browser: "cannot copy a VideoFrame",
    works: (device) => copied(device, "video-frame").then(Boolean, () => false),
  },
];

/** @param {GPUDevice} device @param {string} kind */
async function copied(device, kind) {
  const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const [source, size] = [await IMAGE_MAKERS[kind](FAINT_TEXEL, 1, 1), [1, 1]];
  const usage = COPY_SRC | COPY_DST | RENDER_ATTACHMENT;
  const texture = device.createTexture({ size, format: "rgba8unorm", usage });
  try {
    device.queue.copyExternalImageToTexture({ source }, { texture }, size);
  } finally {
    if ("close" in source) source.close();
  }
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer }, size);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange());
}

/**
 * The reason for each of these kinds that the browser cannot be trusted with.
 * @param {string} api @param {string[]} kinds @returns {Promise<Record<string, string>>}
 */
export async function kindsBrokenByTheBrowser(api, kinds) {
  // Chromium passes them all, and its start is quicker without them.
  if (!IS_FIREFOX) return {};
  if (api === "webgpu") {
    const device = await openDevice();
    return failing(WEBGPU, device, kinds).finally(() => device.destroy());
  }
  const gl = openContext();
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  return failing(WEBGL, gl, kinds).finally(() => closeContext(gl));
}

/** @template Handle @param {Probe<Handle>[]} probes @param {Handle} handle @param {string[]} kinds */
async function failing(probes, handle, kinds) {
  /** @type {Record<string, string>} */
  const reasons = {};
  for (const probe of probes) {
    const own = kinds.filter((kind) => probe.kinds.test(kind));
    if (own.length && !(await probe.works(handle)))
      for (const kind of own) reasons[kind] = `the browser ${probe.browser}`;
  }
  return reasons;
}

/**
 * WebGL may refuse a draw whose indices go past its vertices, and an adapter need have only 64 of those.
 * @param {string} api
 */
export function limitsOfTheBrowser(api) {
  if (!IS_FIREFOX || api !== "webgl") return null;
  const gl = openContext();
  const isRefused = refusesAnIndexPastTheVertices(gl);
  closeContext(gl);
  if (!isRefused) return null;
  return { index: { most: 63, reason: "the browser refuses an index past the adapter's vertices" } };
}

/** @param {WebGL2RenderingContext} gl */
function refusesAnIndexPastTheVertices(gl) {
  const vertex = "#version 300 es\nlayout(location = 0) in vec4 at; void main() { gl_Position = at; }";
  const fragment = "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }";
  gl.useProgram(linkProgram(gl, fragment, vertex));
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, 4, gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, 0);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array([0, 0, 1]), gl.STATIC_DRAW);
  gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0);
  return gl.getError() === gl.INVALID_OPERATION;
}

/** Firefox may refuse `texture_external`, for which some engines make a pipeline at their start. To draw with it is still an error. */
export function excuseExternalTextures() {
  if (!navigator.gpu || !IS_FIREFOX) return;
  const { pushErrorScope, popErrorScope } = GPUDevice.prototype;
  /** Each module and pipeline that has one, with its device. @type {WeakMap<object, GPUDevice>} */
  const excused = new WeakMap();
  /** @param {GPUDevice | undefined} device @param {() => any} make */
  function quietly(device, make) {
    if (!device) return make();
    pushErrorScope.call(device, "validation");
    try {
      const made = make();
      excused.set(made, device);
      return made;
    } finally {
      popErrorScope.call(device).catch(() => {});
    }
  }
  patch(GPUDevice.prototype, "createShaderModule", (original, device, args) =>
    quietly(/\btexture_external\b/.test(args[0]?.code) ? device : undefined, () =>
      original.apply(device, args),
    ),
  );
  patch(GPUDevice.prototype, "createRenderPipeline", (original, device, args) =>
    quietly(excused.get(args[0]?.fragment?.module), () => original.apply(device, args)),
  );
  patch(GPURenderPipeline.prototype, "getBindGroupLayout", (original, pipeline, args) =>
    quietly(excused.get(pipeline), () => original.apply(pipeline, args)),
  );
}
