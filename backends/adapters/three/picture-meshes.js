// The meshes of the `picture` profile, as Meshes and InstancedMeshes. A frame gives them their material.

import * as THREE from "three";

/** @import { MeshDescription, MeshPart } from "gpuconform" */

/** @type {MeshPart} */
export const meshes = {
  create,
  dispose,
  update(mesh, { attribute: name, offset, data }, m) {
    if (name === "offsets") return placeInstances(mesh, m);
    const { index, attributes } = mesh.geometry;
    const attribute = { positions: attributes.position, colors: attributes.color, indices: index }[name];
    // WebGPURenderer may have put a wider array in the place of the one that it was given.
    attribute.set(data, offset).needsUpdate = true;
  },
  redefine(mesh, m) {
    // An InstancedMesh has room for as many instances as it was made with.
    if (mesh.isInstancedMesh || m.offsets) {
      dispose(mesh);
      return create(m);
    }
    const { index, attributes } = mesh.geometry;
    for (const attribute of [index, ...Object.values(attributes)]) attribute.dispose?.();
    fill(mesh.geometry, m);
  },
};

/** @param {MeshDescription} m */
function create(m) {
  const geometry = fill(new THREE.BufferGeometry(), m);
  const mesh = m.offsets
    ? new THREE.InstancedMesh(geometry, undefined, m.offsets.length / 3)
    : new THREE.Mesh(geometry);
  placeInstances(mesh, m);
  // Its bounds would have to be computed again after each change.
  return Object.assign(mesh, { frustumCulled: false });
}

/** @param {any} mesh */
function dispose(mesh) {
  mesh.removeFromParent().dispose?.();
  mesh.geometry.dispose();
}

/** @param {any} geometry @param {MeshDescription} m */
function fill(geometry, { positions, colors, colorSize, indices }) {
  const normals = positions.map((_, element) => Number(element % 3 === 2));
  return geometry
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.BufferAttribute(normals, 3))
    .setAttribute("color", new THREE.BufferAttribute(colors, colorSize, colors instanceof Uint8Array))
    .setIndex(new THREE.BufferAttribute(indices, 1));
}

/** @param {any} mesh @param {MeshDescription} m */
function placeInstances(mesh, { offsets }) {
  if (!offsets) return;
  const matrix = new THREE.Matrix4();
  for (let instance = 0; instance < mesh.count; instance++)
    mesh.setMatrixAt(instance, matrix.setPosition(...offsets.subarray(3 * instance, 3 * instance + 3)));
  mesh.instanceMatrix.needsUpdate = true;
}
