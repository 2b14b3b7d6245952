// Writes the import map: three 0.188.0 from node_modules, or 0.185.1 when the page's URL has `?old`.
{
  const build = `/node_modules/${new URLSearchParams(location.search).has("old") ? "three-old" : "three"}/build`;
  const imports = {
    three: `${build}/three.module.js`,
    "three/webgpu": `${build}/three.webgpu.js`,
    "three/tsl": `${build}/three.tsl.js`,
  };
  const map = Object.assign(document.createElement("script"), { type: "importmap" });
  map.textContent = JSON.stringify({ imports });
  document.currentScript.after(map);
}
