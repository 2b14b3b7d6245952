// Faults in the web backend's texture cache. cache_web.toml has the clause that each one breaks.

import { Renderer } from "../../../backends/web/renderer.js";
import { TextureCache } from "../../../backends/web/texture-cache.js";
import { TEXEL_BYTES } from "../../../backends/web/texture-source.js";
import { Texture, mipLevels } from "../../../backends/web/texture.js";
import { webglTextureDriver } from "../../../backends/web/webgl-textures.js";
import { createStorage } from "../../../backends/web/webgpu-device.js";
import { webgpuTextureDriver } from "../../../backends/web/webgpu-textures.js";
import { cacheWithSampling, changedDriver, during, renderers } from "../web-parts.js";

const onWebGL = (change) => renderers({ webglTextures: changedDriver(webglTextureDriver, change) });
const onWebGPU = (change) => renderers({ webgpuTextures: changedDriver(webgpuTextureDriver, change) });

/** A stand-in for the context that has these members of its own. The real one is left as it is. */
function overriding(gl, members) {
  return new Proxy(gl, {
    get: (_, name) => members[name] ?? (typeof gl[name] === "function" ? gl[name].bind(gl) : gl[name]),
  });
}

function withPixelStore(parameter, wrongValue) {
  return onWebGL((_, gl) => {
    const pixelStorei = (name, value) => gl.pixelStorei(name, name === gl[parameter] ? wrongValue : value);
    return webglTextureDriver(overriding(gl, { pixelStorei }));
  });
}

function firstLayer(texture) {
  const { format, mipLevelCount } = texture;
  return {
    format,
    mipLevelCount,
    depthOrArrayLayers: 1,
    createView: (fields) => texture.createView({ ...fields, dimension: "2d" }),
  };
}

export default {
  "WebGPU storage has a spare layer": () =>
    onWebGPU((driver, device) => ({
      allocate({ width, height, levels, srgb }) {
        const createTexture = (fields) => device.createTexture({ ...fields, size: [width, height, 2] });
        return createStorage(
          { createTexture },
          levels,
          srgb ? "rgba8unorm-srgb" : "rgba8unorm",
          width,
          height,
        );
      },
      generateMips: (texture) => driver.generateMips(firstLayer(texture)),
      bind: (texture, sampling) => ({ ...driver.bind(firstLayer(texture), sampling), texture }),
    })),

  "Rows are uploaded flipped": () => withPixelStore("UNPACK_FLIP_Y_WEBGL", true),

  "The unpack alignment is forgotten": () => withPixelStore("UNPACK_ALIGNMENT", 8),

  "Pixel-store state leaks from a regional update into the next texture": () =>
    onWebGL((_, gl) => {
      const written = new Set();
      return {
        write(storage, { x, y, width, height }, { data, offset, bytesPerRow }) {
          gl.bindTexture(gl.TEXTURE_2D, storage);
          if (bytesPerRow > TEXEL_BYTES * width)
            gl.pixelStorei(gl.UNPACK_ROW_LENGTH, bytesPerRow / TEXEL_BYTES);
          else if (written.has(storage) || written.size === 0) gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
          written.add(storage);
          gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data, offset);
        },
      };
    }),

  "An update goes to whichever texture is bound": () =>
    onWebGL((_, gl) => ({ write: webglTextureDriver(overriding(gl, { bindTexture() {} })).write })),

  "A region's origin is given as (y, x) on a square texture": () =>
    onWebGPU((driver) => ({
      write(texture, region, rows) {
        const isSquare = texture.width === texture.height && region.width === region.height;
        driver.write(texture, isSquare ? { ...region, x: region.y, y: region.x } : region, rows);
      },
    })),

  "A regional update of a mipmapped texture gets new storage"() {
    class Textures extends TextureCache {
      upload(texture, previous) {
        return super.upload(texture, mipLevels(texture).length === 1 ? previous : undefined);
      }
    }
    return renderers({ Textures });
  },

  "The sampler is stale after a regional upload"() {
    class Textures extends TextureCache {
      upload(texture, previous) {
        const { bind } = this.driver;
        const isRegional = (storage) =>
          storage === previous?.storage && texture.getDirtyRegion(previous.version);
        const stale = (storage, sampling) =>
          isRegional(storage) ? previous.binding : bind(storage, sampling);
        return during(this.driver, { bind: stale }, () => super.upload(texture, previous));
      }
    }
    return renderers({ Textures });
  },

  "Samplers are cached without their wrap": () =>
    onWebGPU((driver) => {
      const samplers = {};
      return {
        bind(storage, sampling) {
          const bound = driver.bind(storage, sampling);
          const key = [sampling.filter, sampling.minFilter, sampling.anisotropy].join();
          return { ...bound, sampler: (samplers[key] ??= bound.sampler) };
        },
      };
    }),

  "Illegal anisotropy is passed on": () =>
    renderers({ Textures: cacheWithSampling(({ anisotropy }) => ({ anisotropy })) }),

  "Only a first loss is recovered from"() {
    class Base extends Renderer {
      restore(gpu) {
        if (!this.restored) super.restore(gpu);
        this.restored = true;
      }
    }
    return renderers({ Base });
  },

  "The anisotropy extension is not asked for again after a loss"() {
    // What is kept for each context is kept for its stand-in, which never hears of a loss.
    const standIns = new WeakMap();
    return onWebGL((_, gl) => {
      if (!standIns.has(gl)) standIns.set(gl, overriding(gl, { canvas: new EventTarget() }));
      return webglTextureDriver(standIns.get(gl));
    });
  },

  "A restored renderer drops anisotropy"() {
    class Base extends Renderer {
      constructor(first, createCaches) {
        let starts = 0;
        super(first, (gpu) => {
          const caches = createCaches(gpu);
          caches.textures.restored = starts++ > 0;
          return caches;
        });
      }
    }
    const Textures = cacheWithSampling((texture, previous, cache) => cache.restored && { anisotropy: 1 });
    return renderers({ Base, Textures });
  },

  "Anisotropy is dropped when a texture is resized"() {
    const change = (texture, previous) =>
      previous && previous.layout.width !== texture.width && { anisotropy: 1 };
    return renderers({ Textures: cacheWithSampling(change) });
  },

  "prepareTexture drops anisotropy"() {
    class Textures extends cacheWithSampling((texture, previous, cache) => cache.forced) {
      prepare(texture) {
        return during(this, { forced: { anisotropy: 1 } }, () => super.prepare(texture));
      }
    }
    return renderers({ Textures });
  },

  "prepareTexture reports the version before its upload"() {
    class Textures extends TextureCache {
      async prepare(texture) {
        const before = this.entries.get(texture.id);
        const residency = await super.prepare(texture);
        return { ...residency, version: (before ?? residency).version };
      }
    }
    return renderers({ Textures });
  },

  "Every announcement is uploaded at once"() {
    class Eager extends Texture {
      readers = new Set();

      markDirty(region) {
        super.markDirty(region);
        for (const cache of this.readers) cache.use(this);
      }
    }
    class Textures extends TextureCache {
      upload(texture, previous) {
        texture.readers.add(this);
        return super.upload(texture, previous);
      }
    }
    return { Texture: Eager, ...renderers({ Textures }) };
  },
};
