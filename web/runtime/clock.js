// Gives each frame its moment: from the wall clock while a sketch plays, and as `wetpaint render` does for `step`.

import { wrapTime } from "./stepping.js";

/** @import { Manifest, Moment } from "./types.d.ts" */
/** @import { Options } from "../sketch.d.ts" */

const USUAL_FPS = 60;
/** A stall is not the sketch's time passing. */
const LONGEST_DELTA = 0.5;
const STEPPED_DATE = Date.UTC(2000, 0);

/**
 * @param {Manifest} manifest
 * @param {Options} options
 */
export function makeClock({ duration, mostFps }, { time = 0, fps = USUAL_FPS }) {
  /** @type {number | undefined} */
  let last;
  /** @type {number | undefined} */
  let lastTickMs;
  let frame = 0;
  let liveFps = USUAL_FPS;

  const clockAfter = (/** @type {number} */ delta) => (last === undefined ? time : last + delta);

  /**
   * @param {number} delta
   * @param {boolean} isLive
   * @returns {Moment}
   */
  function advance(delta, isLive) {
    const clock = clockAfter(delta);
    last = clock;
    const now = new Date();
    const date = isLive ? now.getTime() - 60000 * now.getTimezoneOffset() : STEPPED_DATE + 1000 * clock;
    return { frame: frame++, clock, secs: wrapTime(clock, duration), delta, fps: isLive ? liveFps : fps, date, isLive };
  }

  return {
    step: () => advance(1 / fps, false),
    nextStepSecs: () => wrapTime(clockAfter(1 / fps), duration),

    /**
     * Returns nothing if the frame is too soon: feedback with no rate must not run faster on a fast display.
     * @param {number} nowMs
     */
    tick(nowMs) {
      const elapsed = lastTickMs === undefined ? 1 / USUAL_FPS : (nowMs - lastTickMs) / 1000;
      if (mostFps && elapsed < 0.9 / mostFps) return undefined;
      lastTickMs = nowMs;
      const delta = Math.min(Math.max(elapsed, 1e-4), LONGEST_DELTA);
      liveFps = 1 / (0.9 / liveFps + 0.1 * delta);
      return advance(delta, true);
    },

    /** The time until the next frame does not count. */
    rest() {
      lastTickMs = undefined;
    },

    /** iFrame starts again, which is how shaders know to set their state up. Returns whether it had begun. */
    restartFrames() {
      frame = 0;
      return last !== undefined;
    },
  };
}
