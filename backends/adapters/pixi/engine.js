// The engine of the `picture`, `content` and `lifetime` profiles, for either of pixi's renderers.

import * as PIXI from "pixi.js";

import { meshPart } from "./colored-meshes.js";
import { bufferMesh, copyMesh, destroyMesh, textureMesh } from "./meshes.js";
import { updateRange } from "./ranges.js";
import { renderTarget } from "./scene.js";
import * as sources from "./sources.js";
import { Stage, styles } from "./stage.js";

/** @import { Adapter, BufferDescription, TextureDescription } from "gpuconform" */
/** @import { Mesh } from "./meshes.js" */
/** @typedef {{source: PIXI.TextureSource, mesh: Mesh}} DrawnTexture */
/** @typedef {{buffer: PIXI.Buffer, mesh: Mesh, role: string}} DrawnBuffer */
/** @typedef {{texture: PIXI.RenderTexture, mesh: Mesh}} DrawnTarget */

const { VERTEX, INDEX, UNIFORM, COPY_DST } = PIXI.BufferUsage;
const USAGES = { vertex: VERTEX, index: INDEX, uniform: UNIFORM };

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
      create({ width, height }) {
        const texture = renderTarget(width, height);
        return { texture, mesh: textureMesh(texture.source) };
      },
      redefine: ({ texture }, { width, height }) => void texture.resize(width, height),
      fill({ texture }, { source }) {
        const { resources } = /** @type {PIXI.Shader} */ (copy.shader);
        resources.map = source;
        renderer.render({ container: copy, target: texture });
        resources.map = PIXI.Texture.EMPTY.source;
      },
      draw,
      dispose({ texture, mesh }) {
        destroyMesh(mesh);
        texture.destroy(true);
      },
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
