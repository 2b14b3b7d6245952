// Web backends that differ from the built-in one, and are right. web.toml has the profiles of each.

import { whole } from "../../../backends/web/amounts.js";
import { Texture } from "../../../backends/web/texture.js";
import { bytesPerPixel } from "../../../backends/web/webgl-bytes.js";
import { webglTextureDriver } from "../../../backends/web/webgl-textures.js";
import { samplerDescriptor, webgpuTextureDriver } from "../../../backends/web/webgpu-textures.js";
import { WINDOWS, cacheWithSampling, changeRules, changedDriver, renderers } from "../web-parts.js";

const HALF_FLOAT_OES = 0x8d61;
const FORMAT_AT = { texImage2D: 6, texSubImage2D: 6, texImage3D: 7, texSubImage3D: 8 };

export default {
  "Compressed offsets are in bytes, a range past its source counts 0, and so does a pair that WebGL2 refuses"() {
    changeRules(Object.keys(WINDOWS), (args, rule, name) => {
      const [source, , length] = WINDOWS[name].map((at) => args[at]);
      const bytes = rule(args);
      const isPast = typeof source === "object" && whole(length) * (source.BYTES_PER_ELEMENT ?? 1) > bytes;
      return isPast ? 0 : bytes;
    });
    changeRules(["compressedTexImage2D"], (args, rule) =>
      rule(ArrayBuffer.isView(args[6]) ? args.with(6, { byteLength: args[6].byteLength }) : args),
    );
    changeRules(Object.keys(FORMAT_AT), (args, rule, name) => {
      const [format, type, source] = args.slice(FORMAT_AT[name]);
      const isRefused = type === HALF_FLOAT_OES && bytesPerPixel(format, type) && ArrayBuffer.isView(source);
      return isRefused ? 0 : rule(args);
    });
  },

  "Fields are read when they are announced, and the first id is 0"() {
    let nextId = 0;
    class Announced extends Texture {
      #id = `texture-${nextId++}`;
      #announced = { ...super.source };

      get id() {
        return this.#id;
      }

      get source() {
        return super.source;
      }

      set source(source) {
        super.source = source;
        this.#announced = { ...source };
      }

      get wrap() {
        return this.#announced.wrap ?? "clamp-to-edge";
      }

      get anisotropy() {
        return this.#announced.anisotropy ?? 1;
      }

      markDirty(region) {
        super.markDirty(region);
        this.#announced = { ...this.source };
      }
    }
    return { Texture: Announced };
  },

  "Anisotropy is kept wherever the API allows it, and the API clamps it": () =>
    renderers({
      Textures: cacheWithSampling((texture) => ({ asked: texture.anisotropy })),
      webglTextures: changedDriver(webglTextureDriver, (driver) => ({
        bind: (storage, sampling) => driver.bind(storage, { ...sampling, anisotropy: sampling.asked }),
      })),
      webgpuTextures: changedDriver(webgpuTextureDriver, (_, device) => ({
        bind(texture, sampling) {
          const sampler = device.createSampler({
            ...samplerDescriptor(sampling),
            maxAnisotropy: sampling.anisotropy,
          });
          return { texture, view: texture.createView(), sampler };
        },
      })),
    }),
};
