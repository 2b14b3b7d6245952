// The `picture` profile's meshes. pixi has no material with vertex colours, so its examples bring a shader.

import * as PIXI from "pixi.js";

import { updateRange } from "./ranges.js";

/** @import { MeshDescription, MeshPart } from "gpuconform" */
/** @import { Mesh } from "./meshes.js" */

const { VERTEX, INDEX, COPY_DST } = PIXI.BufferUsage;

/** @returns {MeshPart<Mesh>} */
export function meshPart() {
  /** @type {PIXI.Shader[]} */
  const shaders = [];
  return {
    create(m) {
      const hasOffsets = m.offsets !== null;
      const shader = (shaders[Number(hasOffsets)] ??= newShader(hasOffsets));
      return new PIXI.Mesh({ geometry: newGeometry(m), shader });
    },
    update({ geometry }, { attribute, offset, length, whole: { BYTES_PER_ELEMENT } }) {
      const buffer = attribute === "indices" ? geometry.indexBuffer : geometry.getBuffer(attribute);
      updateRange(buffer, length * BYTES_PER_ELEMENT, offset * BYTES_PER_ELEMENT);
    },
    dispose(mesh) {
      const { geometry } = mesh;
      mesh.destroy();
      geometry.destroy(true);
    },
  };
}

/** @param {MeshDescription} m */
function newGeometry({ positions, colors, colorSize, indices, offsets }) {
  /** @type {PIXI.AttributeOptions} */
  const attributes = {
    positions: { buffer: newBuffer(positions, VERTEX), format: "float32x3" },
    colors: { buffer: newBuffer(colors, VERTEX), format: colorSize === 4 ? "unorm8x4" : "float32x3" },
  };
  if (offsets)
    attributes.offsets = { buffer: newBuffer(offsets, VERTEX), format: "float32x3", instance: true };
  const instanceCount = offsets ? offsets.length / 3 : 1;
  return new PIXI.Geometry({ attributes, indexBuffer: newBuffer(indices, INDEX), instanceCount });
}

/** One that a Geometry makes of a typed array cannot be updated on WebGPU. @param {PIXI.TypedArray} data @param {number} role */
function newBuffer(data, role) {
  return new PIXI.Buffer({ data, usage: role | COPY_DST });
}

/** The uniforms are those that pixi gives every mesh. @param {boolean} hasOffsets */
function newShader(hasOffsets) {
  const place = hasOffsets ? "(positions + offsets).xy" : "positions.xy";
  const vertex = `
    in vec3 positions;
    in vec3 colors;
    ${hasOffsets ? "in vec3 offsets;" : ""}
    out vec3 color;
    uniform mat3 uProjectionMatrix, uWorldTransformMatrix, uTransformMatrix;
    void main() {
      color = colors;
      gl_Position = vec4((uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix * vec3(${place}, 1)).xy, 0, 1);
    }`;
  const fragment = `
    in vec3 color;
    void main() { gl_FragColor = vec4(color, 1); }`;
  const source = `
    struct Globals { projection: mat3x3f, world: mat3x3f }
    struct Locals { transform: mat3x3f }
    struct Corner { @builtin(position) at: vec4f, @location(0) color: vec3f }
    @group(0) @binding(0) var<uniform> globalUniforms: Globals;
    @group(1) @binding(0) var<uniform> localUniforms: Locals;
    @vertex fn place(
      @location(0) positions: vec3f,
      @location(1) colors: vec3f,
      ${hasOffsets ? "@location(2) offsets: vec3f," : ""}
    ) -> Corner {
      let at = globalUniforms.projection * globalUniforms.world * localUniforms.transform * vec3f(${place}, 1);
      return Corner(vec4f(at.xy, 0, 1), colors);
    }
    @fragment fn show(corner: Corner) -> @location(0) vec4f { return vec4f(corner.color, 1); }`;
  const gpu = { vertex: { source, entryPoint: "place" }, fragment: { source, entryPoint: "show" } };
  return PIXI.Shader.from({ gl: { vertex, fragment }, gpu });
}
