/**
 * These engines leave the order of render targets to the application.
 * @param {import("../web/scene.js").SceneDescription} description
 * @param {number[]} passes
 * @returns {[string, string][]} each target that the passes read, and the mesh that it shows
 */
export function targetsRead({ targets = {}, materials, meshes, passes: all }, passes) {
  const maps = passes.flatMap((pass) => all[pass]).map((mesh) => materials[meshes[mesh].material].map);
  return Object.entries(targets).flatMap(([name, { mesh }]) => (maps.includes(name) ? [[name, mesh]] : []));
}
