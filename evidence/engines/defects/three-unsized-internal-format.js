// three 0.188.0, WebGLRenderer: RGBAFormat with ByteType, and RGBFormat with UnsignedByteType or FloatType,
// get an unsized internal format, which texStorage2D refuses.
import * as THREE from "three";

const texture = new THREE.DataTexture(new Int8Array(4), 1, 1, THREE.RGBAFormat, THREE.ByteType);
texture.needsUpdate = true;
const renderer = new THREE.WebGLRenderer();
renderer.initTexture(texture);
console.log(`expected 0, got ${renderer.getContext().getError()}`); // 1280 is INVALID_ENUM
