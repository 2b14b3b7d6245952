// three 0.188.0, WebGLRenderer: dispose() leaves the four placeholder textures that every renderer makes.
import * as THREE from "three";

const canvas = document.createElement("canvas");
const context = canvas.getContext("webgl2");
const made = [];
const createTexture = context.createTexture.bind(context);
context.createTexture = () => made[made.push(createTexture()) - 1];

new THREE.WebGLRenderer({ canvas, context }).dispose();
console.log(`expected 0, got ${made.filter((texture) => context.isTexture(texture)).length}`);
