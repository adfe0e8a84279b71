// The orbit camera. It is three ordinary parameters, which a drag on the canvas sets.

/** @import { Feed, FeedInput, Kit, Session } from "./types.d.ts" */

/** @typedef {number[]} Vector */

const CAMERA_PARAMETERS = ["iCameraPosition", "iCameraTarget", "iCameraFov"];
const NEAR = 0.1;
const FAR = 1000;
/** An orbit stops this many radians short of straight up and down, where the picture would flip over. */
const LEAST_POLAR_ANGLE = 0.01;

/** @type {(a: Vector, b: Vector, scale: number) => Vector} */
const addScaled = (a, b, scale) => a.map((value, axis) => value + scale * b[axis]);
/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => Vector} */
const normalized = (a) => a.map((value) => value / Math.hypot(...a));

/** @param {(name: string) => number[]} valueOf */
function viewpoint(valueOf) {
  const [position, target, [degrees]] = CAMERA_PARAMETERS.map((name) => valueOf(name));
  const away = addScaled(position, target, -1);
  const distance = Math.hypot(...away);
  const backward = distance ? normalized(away) : [0, 0, 1];
  // From straight above, the top of the picture is towards -z.
  const isVertical = backward[0] ** 2 + backward[2] ** 2 < 1e-12;
  const right = normalized(cross(isVertical ? [0, 0, -backward[1]] : [0, 1, 0], backward));
  const fov = Math.min(Math.max(degrees, 0.01), 179);
  return { position, target, distance, fov, slope: Math.tan((fov * Math.PI) / 360), axes: [right, cross(backward, right), backward] };
}

/**
 * An effect has a camera of its own, as it has parameters of its own.
 * @param {FeedInput} input
 */
function viewpointOf({ step, pass, context }) {
  return viewpoint((name) => step.values[context.manifest.params.findIndex((param) => param.name === pass.scope + name)]);
}

/** @type {Feed} */
function viewFromWorld(input, column) {
  const { axes, position } = viewpointOf(input);
  return column < 3 ? [...axes.map((axis) => axis[column]), 0] : [...axes.map((axis) => -dot(axis, position)), 1];
}

/** @type {Feed} */
function worldFromView(input, column) {
  const { axes, position } = viewpointOf(input);
  return column < 3 ? [...axes[column], 0] : [...position, 1];
}

/**
 * Multiplies a vector by the projection. Clip space starts at a depth of -1 in GLSL, and of 0 in WGSL.
 * @param {FeedInput} input
 * @param {Vector} vector
 */
function project(input, [x, y, z, w]) {
  const { slope } = viewpointOf(input);
  const depth = (FAR * z + FAR * NEAR * w) / (NEAR - FAR);
  return [(x * input.size[1]) / (slope * input.size[0]), y / slope, input.pass.isGlsl ? 2 * depth + z : depth, -z];
}

/** @param {Session} session */
function followDrags({ canvas, manifest, sketch, options, signal }) {
  if (options.interactive === false || !manifest.params.some(({ name }) => name === "iCameraTarget")) return;
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();

  /** @param {number} factor */
  function dolly(factor) {
    const { target, distance, axes } = viewpoint(sketch.get);
    sketch.set("iCameraPosition", addScaled(target, axes[2], Math.min(Math.max(distance * factor, NEAR), FAR / 2)));
  }

  /** @type {(right: number, down: number) => void} */
  function pan(right, down) {
    const { position, target, distance, slope, axes } = viewpoint(sketch.get);
    const shift = addScaled(addScaled([0, 0, 0], axes[1], down), axes[0], -right);
    sketch.set("iCameraPosition", addScaled(position, shift, 2 * distance * slope));
    sketch.set("iCameraTarget", addScaled(target, shift, 2 * distance * slope));
  }

  /** @type {(right: number, down: number) => void} */
  function orbit(right, down) {
    const { target, distance, axes } = viewpoint(sketch.get);
    const [x, y, z] = axes[2];
    const azimuth = Math.atan2(x, z) - Math.PI * right;
    const polar = Math.min(Math.max(Math.acos(y) - Math.PI * down, LEAST_POLAR_ANGLE), Math.PI - LEAST_POLAR_ANGLE);
    const turned = [Math.sin(polar) * Math.sin(azimuth), Math.cos(polar), Math.sin(polar) * Math.cos(azimuth)];
    sketch.set("iCameraPosition", addScaled(target, turned, distance));
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    const last = held.get(event.pointerId);
    if (!last) return;
    held.set(event.pointerId, event);
    const other = [...held.values()].find((touch) => touch !== event);
    if (other) {
      const gap = (/** @type {PointerEvent} */ touch) => Math.hypot(touch.clientX - other.clientX, touch.clientY - other.clientY) + 1;
      return dolly(gap(last) / gap(event));
    }
    const move = event.shiftKey ? pan : orbit;
    move((event.clientX - last.clientX) / canvas.clientHeight, (event.clientY - last.clientY) / canvas.clientHeight);
  }

  /**
   * The wheel is left to scroll a page that can scroll, unless Ctrl is held.
   * @param {WheelEvent} event
   */
  function turnWheel(event) {
    if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
    event.preventDefault();
    dolly(1.001 ** event.deltaY);
  }

  canvas.addEventListener("pointerdown", (event) => held.set(event.pointerId, event), { signal });
  canvas.addEventListener("pointerup", (event) => held.delete(event.pointerId), { signal });
  canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId), { signal });
  canvas.addEventListener("pointermove", drag, { signal });
  canvas.addEventListener("wheel", turnWheel, { signal, passive: false });
}

/** @param {Kit} kit */
export function addCamera(kit) {
  kit.feeds.cameraPosition = (input) => [...viewpointOf(input).position, 1];
  kit.feeds.cameraTarget = (input) => [...viewpointOf(input).target, 1];
  kit.feeds.cameraFov = (input) => Array(4).fill(viewpointOf(input).fov);
  kit.feeds.viewFromWorld = viewFromWorld;
  kit.feeds.worldFromView = worldFromView;
  kit.feeds.clipFromView = (input, column) => project(input, [0, 1, 2, 3].map((row) => Number(row === column)));
  kit.feeds.clipFromWorld = (input, column) => project(input, viewFromWorld(input, column));
  kit.companions.push(followDrags);
}
