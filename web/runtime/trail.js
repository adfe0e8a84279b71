// The pointer's fading trail. Points are laid by distance, so the mouse's report rate does not show.

import { hasSize } from "./targets.js";

/** @import { Cadence, GpuBuffer, Kit, Pair, Resource, TrailSettings } from "./types.d.ts" */

/** @typedef {{ at: Pair, born: number, force: number }} Point */

/** A pointer that reports nothing is at rest, so a move after a long silence happened at its end. */
const LONGEST_MOVE = 0.1;
const GROWING_SHARE = 0.3;
const MOST_POINTS = 100000;

const EASES = {
  linear: (/** @type {number} */ life) => life,
  cubic: (/** @type {number} */ life) => 1 - (1 - life) ** 3,
  circular: (/** @type {number} */ life) => Math.sqrt(1 - (1 - life) ** 2),
};

/** @param {TrailSettings} settings */
function trackTrail({ maxAge, radius, intensity, interpolate, minForce, smoothing, ease }) {
  /** @type {Point[]} */
  let points = [];
  /** @type {{ at: Pair, clock: number, lastPoint: Point, travelled: number } | undefined} */
  let pen;

  return {
    lift() {
      pen = undefined;
    },

    /**
     * @param {Pair} to
     * @param {number} clock
     * @param {number} aspect
     */
    moveTo(to, clock, aspect) {
      if (!pen) {
        pen = { at: to, clock, lastPoint: { at: to, born: clock, force: minForce }, travelled: 0 };
        points.push(pen.lastPoint);
        return;
      }
      const [x, y] = pen.at;
      const length = Math.hypot((to[0] - x) * Math.max(aspect, 1), (to[1] - y) / Math.min(aspect, 1));
      const spacing = (0.5 * radius) / interpolate;
      let { lastPoint } = pen;
      let along = Math.max(spacing - pen.travelled, 0);
      for (; along <= length && length > 0; along += spacing) {
        const share = along / length;
        const born = clock - Math.min(clock - pen.clock, LONGEST_MOVE) * (1 - share);
        // One shorter side a second gives a point its full force.
        const speed = spacing / Math.max(born - lastPoint.born, 1e-9);
        const force = Math.min(Math.max(speed, minForce), 1);
        /** @type {Pair} */
        const at = [x + share * (to[0] - x), y + share * (to[1] - y)];
        lastPoint = { at, born, force: force + smoothing * (lastPoint.force - force) };
        points.push(lastPoint);
      }
      pen = { at: to, clock, lastPoint, travelled: length - (along - spacing) };
    },

    /**
     * Returns the middle, the radius and the intensity of each disc, and forgets the points that have faded.
     * @param {number} now
     */
    discs(now) {
      points = points.slice(-MOST_POINTS).filter(({ born }) => now - born < maxAge);
      const numbers = points.flatMap(({ at, born, force }) => {
        const age = Math.max((now - born) / maxAge, 0);
        const life = Math.min(age / GROWING_SHARE, (1 - age) / (1 - GROWING_SHARE));
        return [...at, radius * force * EASES[ease](life), intensity];
      });
      return new Float32Array(numbers);
    },
  };
}

/** @param {Kit} kit */
export function addTrail(kit) {
  kit.makers.trail = async ({ settings, painter, mipmaps }, { backend }) => {
    const pipeline = await backend.pipeline(painter, "iTrail");
    // A simulation's steps fall between frames, so each cadence has a trail of its own.
    /** @type {Map<Cadence, ReturnType<typeof trackTrail>>} */
    const trails = new Map();
    /** @type {GpuBuffer | undefined} */
    let vertices;
    let aspect = 1;
    let isBlank = false;

    /** @type {Resource} */
    const resource = {
      version: 0,
      resize([width, height]) {
        aspect = width / height;
        /** @type {Pair} */
        const size = [settings.size, Math.min(Math.max(Math.round(settings.size / aspect), 1), 8192)];
        const old = resource.texture;
        if (hasSize(old, size)) return;
        if (old) backend.destroy(old);
        resource.texture = backend.texture({ size: [...size, 1], format: "rgba16float", mipmaps });
        isBlank = false;
      },
      follow({ cadence, events, clock }) {
        const trail = trails.get(cadence) ?? trackTrail(settings);
        trails.set(cadence, trail);
        for (const event of events) {
          if (event.to) trail.moveTo(event.to, event.clock, aspect);
          if (event.leaves) trail.lift();
        }
        const discs = trail.discs(clock);
        const { texture } = resource;
        if (!texture || (isBlank && !discs.length)) return;
        isBlank = !discs.length;

        if (!vertices || vertices.bytes < discs.byteLength) {
          if (vertices) backend.destroy(vertices);
          vertices = backend.buffer(4096 + 2 * discs.byteLength, "vertex");
        }
        backend.writeBuffer(vertices, discs);
        const [width, height] = texture.size;
        const side = Math.min(width, height);
        const shape = new Uint32Array(new Float32Array([side / width, side / height, 0, 0]).buffer);
        const geometry = { vertices, runs: painter.raster?.runs ?? [], instances: discs.length / 4 };
        pipeline.draw?.({ uniforms: [shape, shape], find: () => undefined, targets: [texture], layer: 0, geometry });
        backend.makeMipmaps(texture);
        resource.version++;
      },
    };
    return resource;
  };
}
