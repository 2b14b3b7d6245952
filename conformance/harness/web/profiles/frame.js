/** Runs a program of the frame profile. */

import { repeated } from "./readers.js";
import { fromHex, performAll } from "../steps.js";
import { Traffic } from "../traffic.js";
import { canvasOf } from "../values.js";

/** @import { Readers } from "./readers.js" */
/** @import { Observation, Step } from "../steps.js" */

/** The one subject of a frame program. Those of a cache program are its textures. */
const SCENE = "the scene";

/**
 * @param {any} target
 * @param {Readers} readers
 * @param {Step[]} steps
 */
export async function runFrame(target, readers, steps) {
  /** @type {any} */
  let scene;
  /** @type {any} */
  let description;

  /** @type {Record<string, (step: Step, seen: Observation) => unknown>} */
  const operations = {
    scene(step) {
      const withBytes = (/** @type {Step} */ each) => ({ ...each, data: fromHex(each.data) });
      description = {
        ...step,
        buffers: mapValues(step.buffers, withBytes),
        atlases: mapValues(step.atlases, withBytes),
        hosts: mapValues(step.hosts, ({ width, height, data }) => repaint(canvasOf(width, height), data)),
      };
      delete description.op;
      scene = new target.Scene(description);
    },
    edit({ buffer, offset, length, data, times = 1 }) {
      description.buffers[buffer].data.set(fromHex(data), offset);
      for (let left = times; left > 0; left--)
        scene.markBufferDirty(buffer, ...(length ? [{ offset, length }] : []));
    },
    shared: ({ color }) => scene.setShared(color),
    material: ({ material, color }) => scene.setMaterialColor(material, color),
    host({ host, data }) {
      repaint(description.hosts[host], data);
      scene.markHostFrame(host);
    },
    frame({ reader, passes, times }, seen) {
      return readers.observe(
        reader,
        SCENE,
        seen,
        (renderer) => repeated(times, () => renderer.render(scene, passes)),
        (pictures, { uploads, draws }, gpu) => {
          Object.assign(seen, { uploads, draws });
          return gpu.readPictures(pictures);
        },
      );
    },
  };

  Traffic.digestsTexels = true;
  const observations = await performAll(steps, (step, seen) => {
    const perform = () => operations[step.op](step, seen);
    return step.op === "frame" ? perform() : readers.announce(SCENE, seen, perform);
  });
  Traffic.digestsTexels = false;
  await readers.close();
  return observations;
}

/**
 * @param {Record<string, Step>} byName
 * @param {(value: Step) => unknown} change
 */
function mapValues(byName, change) {
  return Object.fromEntries(Object.entries(byName).map(([name, value]) => [name, change(value)]));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} texels
 */
function repaint(canvas, texels) {
  canvas
    .getContext("2d")
    ?.putImageData(new ImageData(new Uint8ClampedArray(fromHex(texels)), canvas.width), 0, 0);
  return canvas;
}
