/** Runs a program of the texture profile. */

import { difference, noteError, performAll, toHex } from "../steps.js";
import { Textures } from "./textures.js";

/** @import { Observation, Step } from "../steps.js" */

const DESCRIPTIVE = [
  "width",
  "height",
  "dimension",
  "colorSpace",
  "role",
  "filter",
  "minFilter",
  "wrap",
  "mipmaps",
  "anisotropy",
];

/**
 * @param {any} target
 * @param {Step[]} steps
 */
export async function runTexture(target, steps) {
  const textures = new Textures(target.Texture);
  const [memory, live] = [target.textureMemoryBytes(), target.liveTextureCount()];
  const [versions, labels] = [new Map(), new Map()];

  const observations = await performAll(steps, (step, seen) => {
    const name = step.texture;
    const sourceBefore = step.op === "dispose" && contents(textures.sources.get(name));
    try {
      textures.perform(step);
      if (step.op === "ask") {
        const region = textures.byName.get(name).getDirtyRegion(labels.get(step.since) + (step.ahead ?? 0));
        const fields = [
          "x",
          "y",
          "width",
          "height",
          ...(textures.sources.get(name).layers ? ["z", "layers"] : []),
        ];
        seen.region = region && Object.fromEntries(fields.map((field) => [field, region[field]]));
      }
    } catch (error) {
      noteError(seen, error);
    }
    seen.memory = difference(target.textureMemoryBytes(), memory);
    seen.live = difference(target.liveTextureCount(), live);
    const [texture, source] = [textures.byName.get(name), textures.sources.get(name)];
    if (!texture) return;
    const { version } = texture;
    seen.versionAdded = difference(version, versions.get(name));
    versions.set(name, version);
    labels.set(step.as, version);
    describeTexture(texture, source, seen);
    seen.versionMovedByReading = !Object.is(texture.version, version);
    if (sourceBefore) seen.sourceIntact = contents(source) === sourceBefore;
  });
  textures.close();
  return observations;
}

/**
 * @param {any} texture
 * @param {any} source
 * @param {Observation} seen
 */
function describeTexture(texture, source, seen) {
  const { data, id, disposed, byteLength } = texture;
  const isCurrent = data && source.data && (data === source.data || toHex(data) === toHex(source.data));
  Object.assign(seen, {
    id,
    disposed,
    byteLength,
    data: data === null ? "null" : isCurrent ? "current" : "other",
  });
  if (disposed) return;
  seen.sourceHeld = texture.source === source;
  for (const field of DESCRIPTIVE) seen[field] = texture[field];
  if (source.layers) seen.layers = texture.layers;
}

/** @param {any} source */
function contents(source) {
  return JSON.stringify([
    source.data ? toHex(source.data) : String(source.data),
    DESCRIPTIVE.map((field) => source[field]),
    source.layers,
  ]);
}
