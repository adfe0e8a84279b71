// A sketch as the texture of a three.js mesh.
import * as THREE from "three";
import { create } from "../sketch.js";

/** @param {HTMLCanvasElement} canvas */
export async function showCube(canvas) {
  // The sketch plays on a canvas that is not on the page.
  const sheet = document.createElement("canvas");
  const sketch = await create(sheet, { size: [512, 512] });
  const map = new THREE.CanvasTexture(sheet);
  map.colorSpace = THREE.SRGBColorSpace;

  const cube = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ map }));
  const scene = new THREE.Scene().add(cube);
  const camera = new THREE.PerspectiveCamera(45, canvas.width / canvas.height);
  camera.position.z = 2.5;

  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.setAnimationLoop((ms) => {
    map.needsUpdate = true;
    cube.rotation.set(ms / 3000, ms / 2000, 0);
    renderer.render(scene, camera);
  });
  return sketch;
}
