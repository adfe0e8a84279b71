// The level of each band, and the onsets of notes, as `src/media/music/levels.rs` has them. The newest slice is last.

/** @import { Pair } from "./types.d.ts" */

export const SLICES_PER_SEC = 100;
/** A slice is compared with this many before it. */
export const ONSET_LAG = 4;
/** Each band has its first octave, the one after its last, and its gain. */
const BANDS = [[0, 2, 1], [2, 6, 2], [6, 8, 4], [0, 8, 1]];
const RELEASE_SECS = 0.15;
const PULSE_SECS = 0.12;
const ONSET_WEIGHTS = [0.65, 0.75, 1, 1.25, 1.25, 1, 0.5, 0.2];
const ONSET_SHARE = 0.3;
const ONSET_CONTRAST = 4;
const FAINTEST_ONSET = 0.01;

export const sumOf = (/** @type {number[]} */ numbers) => numbers.reduce((sum, number) => sum + number, 0);
export const decayOf = (/** @type {number} */ ageSecs) => Math.exp(-ageSecs / PULSE_SECS);

/**
 * Returns the low, middle, high and overall levels, `lateSecs` after the last slice.
 * @param {number[][]} slices
 * @param {number} lateSecs
 */
export function bandsOf(slices, lateSecs) {
  const fall = Math.exp(-1 / (SLICES_PER_SEC * RELEASE_SECS));
  return BANDS.map(([first, end, gain]) => {
    let held = 0;
    for (const slice of slices) {
      const amplitude = Math.sqrt(sumOf(slice.slice(first, end)));
      held = Math.max(Math.min(Math.sqrt(gain * amplitude), 1), held * fall);
    }
    return held * Math.exp(-lateSecs / RELEASE_SECS);
  });
}

/**
 * Returns by how much each slice is louder than those just before it: in the low band, and above that.
 * @param {number[][]} slices
 */
export function onsetStrengths(slices) {
  return slices.slice(ONSET_LAG).map((slice, start) => {
    // The neighbour is left out, since its window has most of the same samples.
    const earlier = slices.slice(start, start + ONSET_LAG - 1);
    /** @type {Pair} */
    const rises = [0, 0];
    for (const [octave, weight] of ONSET_WEIGHTS.entries()) {
      const before = Math.max(...earlier.map((powers) => powers[octave]));
      rises[Number(octave >= 2)] += weight * Math.max(Math.sqrt(slice[octave]) - Math.sqrt(before), 0);
    }
    return rises;
  });
}

/**
 * Returns a pulse that is 1 at each onset and then decays, `lateSecs` after the last of `onsets`.
 * @param {Pair[]} onsets
 * @param {number} lateSecs
 */
export function pulseOf(onsets, lateSecs) {
  const strengths = onsets.map(sumOf);
  const floor = Math.max(FAINTEST_ONSET, (ONSET_CONTRAST * sumOf(strengths)) / strengths.length);
  let strongest = 0;
  let onset = -Infinity;
  let wasAbove = false;
  for (const [index, strength] of strengths.entries()) {
    strongest = Math.max(strongest, strength);
    const isAbove = strength > Math.max(floor, ONSET_SHARE * strongest);
    if (isAbove && !wasAbove) onset = index;
    wasAbove = isAbove;
  }
  return decayOf((strengths.length - 1 - onset) / SLICES_PER_SEC + lateSecs);
}
