// The texture cache's work on WebGL2. Sampler state is kept on the texture object.

import { TEXEL_BYTES } from "./texture-source.js";
import { createStorage, perContext, withUnpackState } from "./webgl-context.js";

/** @import { Sampling, TextureDriver } from "./texture-cache.js" */
/** @import { SamplerState } from "./texture-source.js" */

const FILTERS = /** @type {const} */ ({
  nearest: "NEAREST",
  linear: "LINEAR",
  "nearest-mipmap-nearest": "NEAREST_MIPMAP_NEAREST",
  "nearest-mipmap-linear": "NEAREST_MIPMAP_LINEAR",
  "linear-mipmap-nearest": "LINEAR_MIPMAP_NEAREST",
  "linear-mipmap-linear": "LINEAR_MIPMAP_LINEAR",
});

const WRAPS = /** @type {const} */ ({
  "clamp-to-edge": "CLAMP_TO_EDGE",
  repeat: "REPEAT",
  "mirrored-repeat": "MIRRORED_REPEAT",
});

const anisotropySupport = perContext((gl) => {
  const extension = gl.getExtension("EXT_texture_filter_anisotropic");
  if (!extension) return null;
  /** @type {number} */
  const maximum = gl.getParameter(extension.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
  return { parameter: extension.TEXTURE_MAX_ANISOTROPY_EXT, maximum };
});

/**
 * @param {WebGL2RenderingContext} gl
 * @returns {TextureDriver<WebGLTexture, {texture: WebGLTexture}>}
 */
export function webglTextureDriver(gl) {
  return {
    allocate({ width, height, levels, srgb }) {
      return createStorage(gl, levels, srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, width, height);
    },
    write(storage, { x, y, width, height }, { data, offset, bytesPerRow }) {
      gl.bindTexture(gl.TEXTURE_2D, storage);
      withUnpackState(gl, bytesPerRow / TEXEL_BYTES, () => {
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data, offset);
      });
    },
    generateMips(storage) {
      gl.bindTexture(gl.TEXTURE_2D, storage);
      gl.generateMipmap(gl.TEXTURE_2D);
    },
    bind(storage, sampling) {
      gl.bindTexture(gl.TEXTURE_2D, storage);
      setSampler(gl, gl.TEXTURE_2D, sampling);
      setAnisotropy(gl, sampling);
      return { texture: storage };
    },
    free: (storage) => gl.deleteTexture(storage),
    finished: () => finished(gl),
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target Where the texture is bound.
 * @param {SamplerState} state
 */
export function setSampler(gl, target, { filter, minFilter, wrap }) {
  const [u, v = u, w = u] = [wrap].flat();
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl[FILTERS[filter]]);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl[FILTERS[minFilter]]);
  gl.texParameteri(target, gl.TEXTURE_WRAP_S, gl[WRAPS[u]]);
  gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl[WRAPS[v]]);
  gl.texParameteri(target, gl.TEXTURE_WRAP_R, gl[WRAPS[w]]);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Sampling} sampling
 */
function setAnisotropy(gl, { anisotropy }) {
  const support = anisotropySupport(gl);
  if (!support) return;
  gl.texParameterf(gl.TEXTURE_2D, support.parameter, Math.min(anisotropy, support.maximum));
}

/**
 * Polls a fence, since browsers implement `finish` as a flush. A loss ends the wait too.
 * @param {WebGL2RenderingContext} gl
 */
async function finished(gl) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (!fence) return;
  gl.flush();
  let status;
  do {
    await new Promise((resolve) => setTimeout(resolve));
    status = gl.clientWaitSync(fence, 0, 0);
  } while (status === gl.TIMEOUT_EXPIRED);
  if (status !== gl.WAIT_FAILED) gl.deleteSync(fence);
}
