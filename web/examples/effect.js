// A three.js scene, fed through a published effect.
import * as THREE from "three";
import { create } from "../sketch.js";

/** @param {HTMLCanvasElement} canvas */
export async function showKnot(canvas) {
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.6, 0.25), new THREE.MeshNormalMaterial());
  const scene = new THREE.Scene().add(knot);
  scene.background = new THREE.Color("#203060");
  const camera = new THREE.PerspectiveCamera(45, canvas.width / canvas.height);
  camera.position.z = 4;
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(canvas.width, canvas.height);

  // three.js draws on a canvas of its own, which the effect reads straight afterwards.
  const effect = await create(canvas, { autoplay: false });
  effect.input("iChannel0", renderer.domElement);
  renderer.setAnimationLoop((ms) => {
    knot.rotation.y = ms / 2000;
    renderer.render(scene, camera);
    void effect.step();
  });
  return effect;
}
