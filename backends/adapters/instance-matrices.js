// These engines place an instance with a matrix.

export const MATRIX_LENGTH = 16;

/** @param {Float32Array<ArrayBuffer>} offsets Of x, y and z for each instance. */
export function matricesOf(offsets) {
  const matrices = new Float32Array((offsets.length / 3) * MATRIX_LENGTH);
  for (let at = 0; at < matrices.length; at += MATRIX_LENGTH) {
    matrices[at] = matrices[at + 5] = matrices[at + 10] = matrices[at + 15] = 1;
  }
  moveInstances(matrices, { whole: offsets, offset: 0, length: offsets.length });
  return matrices;
}

/**
 * Copies a range of the offsets into the matrices, and says which instances that moved.
 * @param {Float32Array} matrices @param {Pick<import("gpuconform").MeshChange, "whole" | "offset" | "length">} change
 */
export function moveInstances(matrices, { whole, offset, length }) {
  const [first, end] = [Math.floor(offset / 3), Math.ceil((offset + length) / 3)];
  for (let index = first; index < end; index++)
    matrices.set(whole.subarray(3 * index, 3 * index + 3), index * MATRIX_LENGTH + 12);
  return { first, count: end - first };
}
