// Faults in the web backend's counters. counters_web.toml has the clause that each one breaks.

import { imageBytes, intrinsicImageBytes, whole } from "../../../backends/web/amounts.js";
import {
  buffers,
  counted,
  installed,
  textures,
  wrapWebGL,
  wrapWebGPU,
} from "../../../backends/web/counters.js";
import { WEBGL_BUFFER_RULES, WEBGL_TEXTURE_RULES } from "../../../backends/web/webgl-bytes.js";
import { extent } from "../../../backends/web/webgpu-bytes.js";
import { ENTRY_POINTS, WINDOWS, changeRules, wrappers } from "../web-parts.js";

const { ARRAY_BUFFER, ARRAY_BUFFER_BINDING, PIXEL_UNPACK_BUFFER } = WebGL2RenderingContext;

/** Has `measure(image)` count the calls that take their size from an image. */
function changeIntrinsicSize(measure) {
  changeRules(["texImage2D"], (args, rule) => (args.length < 9 ? measure(args[5]) : rule(args)));
  changeRules(["texSubImage2D"], (args, rule) => (args.length < 9 ? measure(args[6]) : rule(args)));
  changeRules(["copyExternalImageToTexture"], (args, rule) =>
    args[2] === undefined ? measure(args[0].source) : rule(args),
  );
}

/** An image's sizes as a plain object, with some of them changed. */
function sizesOf(image, changes) {
  const names = [
    "naturalWidth",
    "naturalHeight",
    "videoWidth",
    "videoHeight",
    "displayWidth",
    "displayHeight",
    "width",
    "height",
  ];
  return { ...Object.fromEntries(names.map((name) => [name, image[name]])), ...changes };
}

function onlyOnce(wrap) {
  let calls = 0;
  return (target) => {
    if (calls++ === 0) wrap(target);
  };
}

/** `wrapWebGL`, with `listen(gl)` called whenever it wraps. */
function listening(listen) {
  return {
    wrapWebGL(gl) {
      if (!installed.has(gl)) listen(gl);
      wrapWebGL(gl);
    },
  };
}

export default {
  "Calls on a lost context are not counted": () =>
    wrappers((original, rule, totals) => {
      const wrapper = counted(original, rule, totals);
      return function (...args) {
        return (this.isContextLost?.() ? original : wrapper).apply(this, args);
      };
    }),

  "Filling a pixel buffer adds to the texture bytes": () =>
    changeRules(Object.keys(WEBGL_BUFFER_RULES), (args, rule) => {
      if (args[0] !== PIXEL_UNPACK_BUFFER) return rule(args);
      textures.bytes += whole(rule(args));
      return 0;
    }),

  "texStorage2D is an upload"() {
    WEBGL_TEXTURE_RULES.texStorage2D = (args) => imageBytes(args[3], args[4], 1);
  },

  "Elements are taken as bytes": () =>
    changeRules(["writeBuffer"], (args, rule) => rule(args.with(2, { byteLength: args[2].byteLength }))),

  "A SharedArrayBuffer is not recognised": () =>
    changeRules(Object.keys(WINDOWS), (args, rule, name) =>
      args[WINDOWS[name][0]] instanceof SharedArrayBuffer ? 0 : rule(args),
    ),

  "A length of 0 has one meaning in both APIs": () =>
    changeRules(["writeBuffer"], (args, rule) => rule(args[4] ? args : args.slice(0, 4))),

  "The offset of writeTexture is in elements": () =>
    changeRules(["writeTexture"], ([destination, data, layout, size], rule) => {
      const offset = whole(layout?.offset) * (data.BYTES_PER_ELEMENT ?? 1);
      return rule([destination, data, { offset, bytesPerRow: layout?.bytesPerRow }, size]);
    }),

  "An ASTC block's width is taken for its height": () =>
    changeRules(["writeTexture"], (args, rule) => {
      const format = args[0]?.texture?.format?.replace(/^astc-(\d+)x(\d+)-/, "astc-$2x$1-");
      return rule(args.with(0, { texture: { format } }));
    }),

  "A video counts its layout size": () =>
    changeIntrinsicSize((image) => intrinsicImageBytes(sizesOf(image, { videoWidth: undefined }))),

  "A VideoFrame counts its coded size": () =>
    changeIntrinsicSize((image) => intrinsicImageBytes(sizesOf(image, { displayHeight: image.codedHeight }))),

  "An image that has not loaded counts its layout size": () =>
    changeIntrinsicSize((image) => intrinsicImageBytes(image) || imageBytes(image.width, image.height, 1)),

  "A sized 3D upload of an image forgets the depth"() {
    const forgetting = (depthAt, sourceAt) => (args, rule) =>
      rule(ArrayBuffer.isView(args[sourceAt]) ? args : args.with(depthAt, 1));
    changeRules(["texImage3D"], forgetting(5, 9));
    changeRules(["texSubImage3D"], forgetting(7, 10));
  },

  "An external copy subtracts the source's origin from copySize": () =>
    changeRules(["copyExternalImageToTexture"], (args, rule) => {
      if (args[2] === undefined) return rule(args);
      const { width, height, depth } = extent(args[2]);
      return imageBytes(width - extent(args[0].origin ?? [0]).width, height, depth);
    }),

  "With no buffer bound nothing is counted": () =>
    wrappers((original, rule, totals, gl) => {
      const isUnbound = (target) => target === ARRAY_BUFFER && !gl.getParameter(ARRAY_BUFFER_BINDING);
      return counted(original, (args) => (isUnbound(args[0]) ? 0 : rule(args)), totals);
    }),

  "A count is made whole with >>> 0": () =>
    changeRules(ENTRY_POINTS, (args, rule) => whole(rule(args)) >>> 0),

  "The install mark is kept for the kind of context": () => ({
    wrapWebGL: onlyOnce(wrapWebGL),
    wrapWebGPU: onlyOnce(wrapWebGPU),
  }),

  "The wrappers go on the prototype": () => ({
    wrapWebGPU: (queue) => wrapWebGPU(Object.getPrototypeOf(queue)),
  }),

  "The wrappers are gone after the second loss": () =>
    listening((gl) => {
      let losses = 0;
      gl.canvas.addEventListener("webglcontextrestored", () => ++losses === 2 && delete gl.bufferSubData);
    }),

  "A loss clears the install mark": () =>
    listening((gl) => gl.canvas?.addEventListener("webglcontextlost", () => installed.delete(gl))),

  "The original is bound, so the receiver is dropped": () =>
    wrappers((original, rule, totals, target) => counted(original.bind(target), rule, totals)),

  "A trailing undefined is dropped": () =>
    wrappers((original, rule, totals) => {
      function trimmed(...args) {
        return original.apply(this, args.slice(0, args.findLastIndex((value) => value !== undefined) + 1));
      }
      return counted(trimmed, rule, totals);
    }),

  "A call that cannot be measured is not counted": () =>
    wrappers((original, rule, totals) => {
      function measure(args) {
        totals.calls -= 1;
        const bytes = rule(args);
        totals.calls += 1;
        return bytes;
      }
      return counted(original, measure, totals);
    }),

  "The wrapper consumes the GL error after a compressed upload": () =>
    wrappers((original, rule, totals) => {
      function checked(...args) {
        const result = original.apply(this, args);
        this.getError();
        return result;
      }
      return counted(rule === WEBGL_TEXTURE_RULES.compressedTexSubImage2D ? checked : original, rule, totals);
    }),

  "A one-shot size is used up"() {
    const spread = (args, at) => (args[at]?.[Symbol.iterator] ? args.with(at, [...args[at]]) : args);
    changeRules(["writeTexture"], (args, rule) =>
      rule(args[2]?.bytesPerRow === undefined ? args : spread(args, 3)),
    );
    changeRules(["copyExternalImageToTexture"], (args, rule) => rule(spread(args, 2)));
  },

  "Absent entry points are added": () => ({
    wrapWebGL(gl) {
      wrapWebGL(gl);
      for (const [name, rule] of Object.entries(WEBGL_BUFFER_RULES))
        gl[name] ??= counted(undefined, rule, buffers);
      for (const [name, rule] of Object.entries(WEBGL_TEXTURE_RULES))
        gl[name] ??= counted(undefined, rule, textures);
    },
  }),
};
