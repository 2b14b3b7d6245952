// The engine of the `picture`, `content` and `lifetime` profiles, for either of pixi's renderers.

import * as PIXI from "pixi.js";

import { meshPart } from "./colored-meshes.js";
import { bufferMesh, copyMesh, destroyMesh, textureMesh } from "./meshes.js";
import { updateRange } from "./ranges.js";
import { renderTarget } from "./scene.js";
import * as sources from "./sources.js";
import { Stage, styles } from "./stage.js";

/** @import { Adapter, BufferDescription, TargetDescription, TextureDescription } from "gpuconform" */
/** @import { Mesh } from "./meshes.js" */
/** @typedef {{source: PIXI.TextureSource, mesh: Mesh}} DrawnTexture */
/** @typedef {{buffer: PIXI.Buffer, mesh: Mesh, role: string}} DrawnBuffer */
/** @typedef {{texture: PIXI.RenderTexture, surface: PIXI.RenderTexture | PIXI.RenderTarget, mesh: Mesh}} DrawnTarget */

const { VERTEX, INDEX, UNIFORM, STORAGE, COPY_DST } = PIXI.BufferUsage;
const USAGES = { vertex: VERTEX, index: INDEX, uniform: UNIFORM, storage: STORAGE };

/**
 * @param {PIXI.Renderer} renderer
 * @returns {Adapter<DrawnTexture, DrawnBuffer, DrawnTarget, Mesh>}
 */
export function engineOf(renderer) {
  const [scratch, copy] = [renderTarget(), copyMesh()];
  const draw = (/** @type {{mesh: Mesh}} */ { mesh }) =>
    renderer.render({ container: mesh, target: scratch });
  const stage = new Stage(renderer);
  return {
    styles,
    show: (frame) => stage.show(frame),
    mesh: meshPart(),
    texture: {
      create: newTexture,
      update({ source }, change) {
        sources.replaceData(source, change);
        sources.announce(source, change);
      },
      announce: ({ source }, change) => sources.announce(source, change),
      setSampling: ({ source }, _, t) => sources.setStyle(source, t),
      redefine(drawn, t) {
        if (sources.redefine(drawn.source, t)) return drawn;
        disposeOfTexture(drawn);
        return newTexture(t);
      },
      draw,
      read({ source }) {
        const texture = new PIXI.Texture({ source });
        const { pixels } = renderer.extract.pixels(texture);
        texture.destroy();
        return pixels;
      },
      dispose: disposeOfTexture,
    },
    buffer: {
      create: newBuffer,
      update({ buffer }, { whole }) {
        buffer.data = whole;
      },
      announce: ({ buffer }, { byteLength, byteOffset }) => updateRange(buffer, byteLength, byteOffset),
      redefine(drawn, b) {
        if (b.role === drawn.role) {
          drawn.buffer.data = b.data;
          return drawn;
        }
        disposeOfBuffer(drawn);
        return newBuffer(b);
      },
      draw,
      dispose: disposeOfBuffer,
    },
    target: {
      create: newTarget,
      redefine: ({ texture }, { width, height }) => void texture.resize(width, height),
      fill({ surface }, { source }) {
        const { resources } = /** @type {PIXI.Shader} */ (copy.shader);
        resources.map = source;
        renderer.render({ container: copy, target: surface });
        resources.map = PIXI.Texture.EMPTY.source;
      },
      copy({ texture }, { surface }, { sourceX, sourceY, x, y, width, height }) {
        const { renderTarget: system } = renderer;
        // An older pixi copies only from a RenderTarget.
        const from = system.getRenderTarget(surface);
        system.copyToTexture(from, texture, { x: sourceX, y: sourceY }, { width, height }, { x, y });
      },
      draw,
      read: ({ texture }) => renderer.extract.pixels(texture).pixels,
      dispose: disposeOfTarget,
    },
    close() {
      destroyMesh(copy);
      // pixi's manual asks for this where the page will make another renderer.
      renderer.destroy({ releaseGlobalResources: true });
    },
  };
}

/** @param {TextureDescription} t */
function newTexture(t) {
  const source = sources.newSource(t);
  return { source, mesh: textureMesh(source) };
}

/** @param {DrawnTexture} drawn */
function disposeOfTexture({ source, mesh }) {
  destroyMesh(mesh);
  sources.destroy(source);
}

/** @param {BufferDescription} b */
function newBuffer({ data, role }) {
  const buffer = new PIXI.Buffer({ data, usage: USAGES[role] | COPY_DST });
  return { buffer, mesh: bufferMesh(buffer, role), role };
}

/** @param {DrawnBuffer} drawn */
function disposeOfBuffer({ buffer, mesh }) {
  destroyMesh(mesh);
  if (!buffer.destroyed) buffer.destroy();
}

/** @param {TargetDescription} t */
function newTarget({ width, height, format, depth, samples }) {
  const texture = renderTarget(width, height, {
    antialias: samples > 1,
    ...(format === "rgba16float" && { format }),
  });
  // Only a RenderTarget can be asked for a depth buffer.
  const surface = depth ? new PIXI.RenderTarget({ colorTextures: [texture], depth }) : texture;
  return { texture, surface, mesh: textureMesh(texture.source) };
}

/** @param {DrawnTarget} drawn */
function disposeOfTarget({ texture, surface, mesh }) {
  destroyMesh(mesh);
  if (surface !== texture) surface.destroy();
  texture.destroy(true);
}
