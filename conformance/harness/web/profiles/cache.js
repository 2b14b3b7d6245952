/** Runs a program of the cache profile. */

import { repeated } from "./readers.js";
import { difference, performAll } from "../steps.js";
import { Textures } from "./textures.js";

/** @import { Readers } from "./readers.js" */
/** @import { Observation, Step } from "../steps.js" */

/**
 * @param {any} target
 * @param {Readers} readers
 * @param {Step[]} steps
 */
export async function runCache(target, readers, steps) {
  const textures = new Textures(target.Texture);
  /** @type {Map<string, {version: number, storage: unknown}>} */
  const lastUses = new Map();

  /** @type {Record<string, (step: Step, seen: Observation) => Promise<void>>} */
  const operations = {
    use({ texture: name, reader = 0, probes, times }, seen) {
      const [texture, key] = [textures.byName.get(name), `${reader} ${name}`];
      const [{ version }, last] = [texture, lastUses.get(key)];
      if (last && texture.getDirtyRegion && last.version !== version) {
        const region = texture.getDirtyRegion(last.version);
        seen.dirtyBytes = region ? 4 * region.width * region.height : null;
      }
      return readers.observe(
        reader,
        name,
        seen,
        (renderer) => repeated(times, () => renderer.use(texture)),
        (returned, traffic, gpu) => {
          const use = returned ?? drawnWith(traffic);
          if (!use.texture && !use.skipped) throw new Error("use() returned neither {texture} nor {skipped}");
          Object.assign(seen, {
            uploaded: traffic.textureBytes,
            versionAdded: difference(texture.version, version),
            skipped: use.skipped,
          });
          if (use.skipped) return;
          seen.reallocated = use.texture !== last?.storage || traffic.hasAllocated;
          lastUses.set(key, { version, storage: use.texture });
          return gpu.inspect(use, probes);
        },
      );
    },
    prepare({ texture: name, reader }, seen) {
      const texture = textures.byName.get(name);
      return readers.observe(
        reader,
        name,
        seen,
        (renderer) => renderer.prepareTexture(texture),
        (residency, traffic) => {
          Object.assign(seen, { residentVersion: residency.version, residentBytes: residency.bytes });
          Object.assign(seen, {
            version: texture.version,
            byteLength: texture.byteLength,
            uploaded: traffic.textureBytes,
          });
        },
      );
    },
    lose: ({ reader }) => readers.lose(reader),
  };

  const observations = await performAll(steps, (step, seen) => {
    if (step.op in operations) return operations[step.op](step, seen);
    if (step.op === "dispose") readers.forget(step.texture);
    return readers.announce(step.texture, seen, () => textures.perform(step));
  });
  await readers.close();
  textures.close();
  return observations;
}

/** @param {import("../traffic.js").Traffic} traffic */
function drawnWith({ sampled }) {
  if (sampled.length === 1) return sampled[0];
  throw new Error(`use() returned nothing, so it must draw with one texture, not ${sampled.length}`);
}
