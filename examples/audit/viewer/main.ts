import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

// Types leave no code behind, so the lines below move when this file is built.
interface Options {
  cured: boolean;
  points: number;
}

const options: Options = { cured: new URLSearchParams(location.search).has("cured"), points: 3000 };
const renderer = new THREE.WebGLRenderer();
renderer.setSize(200, 150);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, 4 / 3);
camera.position.z = 4;

const positions = new Float32Array(3 * options.points);
positions.forEach((_, index) => (positions[index] = Math.sin(index * index)));
const attribute = new THREE.BufferAttribute(positions, 3);
const geometry = new THREE.BufferGeometry().setAttribute("position", attribute);
const cloud = new THREE.Points(geometry, new THREE.PointsMaterial({ size: 0.01 }));

function draw(): void {
  if (!options.cured) attribute.needsUpdate = true;
  renderer.render(cloud, camera);
}

new OrbitControls(camera, renderer.domElement).addEventListener("change", draw);
draw();
