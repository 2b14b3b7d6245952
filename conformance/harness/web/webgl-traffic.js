/** Watches the readers' WebGL contexts. WebGL cannot be asked for a texture's levels, so they are noted as they are made. */

import { watch } from "./spy.js";
import { trafficOf } from "./traffic.js";

/** @import { Traffic } from "./traffic.js" */

const GL = WebGL2RenderingContext;
const BC1_TEXELS_PER_BYTE = 2;

/** @type {WeakSet<object>} */
export const watchedContexts = new WeakSet();

class Noted {
  /** @type {number[][]} */
  sizes = [];
  /** Levels from here on were left over when level 0 was last defined. */
  firstLeftover = Infinity;
  format = 0;
  isImmutable = false;
  /** @type {Record<number, number>} */
  parameters = {
    [GL.TEXTURE_MAG_FILTER]: GL.LINEAR,
    [GL.TEXTURE_MIN_FILTER]: GL.NEAREST_MIPMAP_LINEAR,
    [GL.TEXTURE_WRAP_S]: GL.REPEAT,
    [GL.TEXTURE_WRAP_T]: GL.REPEAT,
  };

  /** @param {number} levels at most */
  completeChain(levels) {
    let [width, height] = this.sizes[0] ?? [1, 1];
    this.sizes.length = Math.min(this.sizes.length, 1);
    while (this.sizes.length < levels && width * height > 1) {
      this.sizes.push(([width, height] = [width >> 1 || 1, height >> 1 || 1]));
    }
    this.firstLeftover = Infinity;
  }
}

/** @type {WeakMap<object, Noted>} */
const noted = new WeakMap();

/** @param {object | null} textureOrSampler */
export function notedOf(textureOrSampler) {
  const key = textureOrSampler ?? {};
  if (!noted.has(key)) noted.set(key, new Noted());
  return /** @type {Noted} */ (noted.get(key));
}

/**
 * @param {RegExp} names
 * @param {(gl: WebGL2RenderingContext, args: any[], traffic?: Traffic) => void} listener
 */
function on(names, listener) {
  watch(GL.prototype, names, (gl, args) => watchedContexts.has(gl) && listener(gl, args, trafficOf(gl)));
}

/**
 * @param {RegExp} names
 * @param {(texture: Noted, args: any[], traffic?: Traffic) => void} listener gets the arguments after the target
 */
function onTexture(names, listener) {
  on(names, (gl, [target, ...rest], traffic) => {
    if (target === gl.TEXTURE_2D) listener(notedOf(gl.getParameter(gl.TEXTURE_BINDING_2D)), rest, traffic);
  });
}

/** @param {any} image */
function intrinsicSize(image) {
  return [
    image.naturalWidth ?? image.videoWidth ?? image.displayWidth ?? image.width,
    image.naturalHeight ?? image.videoHeight ?? image.displayHeight ?? image.height,
  ];
}

/**
 * @param {Noted} texture
 * @param {number} level
 * @param {number} format
 * @param {number[]} size
 * @param {Traffic} [traffic]
 */
function define(texture, level, format, size, traffic) {
  if (texture.isImmutable) return;
  texture.sizes[level] = size;
  texture.firstLeftover = level === 0 ? 1 : Math.max(texture.firstLeftover, level + 1);
  if (level === 0) texture.format = format;
  if (level === 0 && traffic) traffic.hasAllocated = true;
}

onTexture(/^texStorage2D$/, (texture, [levels, format, width, height], traffic) => {
  if (texture.isImmutable) return;
  define(texture, 0, format, [width, height], traffic);
  texture.completeChain(Math.trunc(levels));
  texture.isImmutable = true;
});
onTexture(/^generateMipmap$/, (texture) => {
  if (!texture.isImmutable) texture.completeChain(1 + (texture.parameters[GL.TEXTURE_MAX_LEVEL] ?? Infinity));
});
onTexture(/^texImage2D$/, (texture, [level, format, ...rest], traffic) => {
  const size = rest.length === 3 ? intrinsicSize(rest[2]) : rest.slice(0, 2);
  define(texture, level, format, size, traffic);
  if (rest.length === 3 || (rest[5] ?? null) !== null) traffic?.toTexture(size, level, 4 * size[0] * size[1]);
});
onTexture(/^texSubImage2D$/, (texture, [level, , , ...rest], traffic) => {
  const [width, height] = rest.length === 3 ? intrinsicSize(rest[2]) : rest;
  traffic?.toTexture(texture.sizes[0], level, 4 * width * height);
});
onTexture(/^compressedTexImage2D$/, (texture, [level, format, width, height], traffic) => {
  define(texture, level, format, [width, height], traffic);
  traffic?.toTexture([width, height], level, (width * height) / BC1_TEXELS_PER_BYTE);
});
onTexture(/^compressedTexSubImage2D$/, (texture, [level, , , width, height], traffic) => {
  traffic?.toTexture(texture.sizes[0], level, (width * height) / BC1_TEXELS_PER_BYTE);
});
onTexture(/^texParameter[if]$/, (texture, [name, value]) => (texture.parameters[name] = value));
// Sends nothing, but can raise an error in a step that would otherwise not be checked for one.
on(/^deleteTexture$/, () => {});
on(/^samplerParameter[if]$/, (_, [sampler, name, value]) => (notedOf(sampler).parameters[name] = value));

on(
  /^bufferData$/,
  (_, [, source, , offset, length], traffic) =>
    source?.byteLength && traffic?.toBuffer(source, offset, length || undefined),
);
on(/^bufferSubData$/, (_, [, , source, offset, length], traffic) =>
  traffic?.toBuffer(source, offset, length || undefined),
);
on(/^uniform\df$/, (_, [, ...values], traffic) =>
  traffic?.toBuffer(Float32Array.from(values), 0, undefined, "uniform"),
);
on(/^uniform\dfv$/, (_, [, values, offset, length], traffic) =>
  traffic?.toBuffer(Float32Array.from(values), offset, length || undefined, "uniform"),
);

/** @param {WebGL2RenderingContext} gl */
function sampledBy(gl) {
  const [program, activeUnit] = [gl.getParameter(gl.CURRENT_PROGRAM), gl.getParameter(gl.ACTIVE_TEXTURE)];
  const sampled = [];
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const uniform = gl.getActiveUniform(program, index);
    const location = uniform?.type === gl.SAMPLER_2D && gl.getUniformLocation(program, uniform.name);
    if (!location) continue;
    gl.activeTexture(gl.TEXTURE0 + gl.getUniform(program, location));
    sampled.push({
      texture: gl.getParameter(gl.TEXTURE_BINDING_2D),
      sampler: gl.getParameter(gl.SAMPLER_BINDING),
    });
  }
  gl.activeTexture(activeUnit);
  return sampled;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} instances
 */
function noteDraw(gl, instances) {
  const traffic = trafficOf(gl);
  if (traffic?.notesSampled) traffic.sampled = sampledBy(gl);
  if (!traffic || !gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING)) return;
  const attached = gl.getFramebufferAttachmentParameter(
    gl.DRAW_FRAMEBUFFER,
    gl.COLOR_ATTACHMENT0,
    gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
  );
  traffic.draws.push({ size: notedOf(attached).sizes[0] ?? [], instances });
}

on(/^draw(Arrays|Elements|RangeElements)$/, (gl) => noteDraw(gl, 1));
on(/^draw(Arrays|Elements)Instanced$/, (gl, args) => noteDraw(gl, args.at(-1)));
