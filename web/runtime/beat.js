// Finds the tempo and the beats in the strengths of onsets. `src/media/music/beat.rs` gives the reason for each number.

import { SLICES_PER_SEC, sumOf } from "./levels.js";

/** @import { Comb, Count, Pair } from "./types.d.ts" */

const SLOWEST_BPM = 60;
const TEMPO_STEP = 1.005;
const TEMPO_STEPS = 242;
const USUAL_BPM = 111;
const TEMPO_SPREAD_OCTAVES = 0.8;
const LOYALTY = 1.1;
const SETTLED_BEATS = 20;
const LEAST_CONFIDENCE = 0.15;
const ONSET_DELAY = 0.7;
const BLUR = [1, 2, 3, 2, 1];
const SILENCE = 1e-3;

/** Turns beats a minute into slices a beat, or the other way. */
const periodOf = (/** @type {number} */ bpm) => (60 * SLICES_PER_SEC) / bpm;

/**
 * Returns how far the comb is ahead of a count of `beats`, from -0.5 to 0.5.
 * @param {Comb} comb
 * @param {number} beats
 */
function leadOver({ period, sinceBeat }, beats) {
  const lead = sinceBeat / period - beats;
  return lead - Math.floor(lead + 0.5);
}

/**
 * @param {Comb} one
 * @param {Comb} other
 */
function areNear(one, other) {
  return Math.abs(other.period / one.period - 1) < 0.03 && Math.abs(leadOver(other, one.sinceBeat / one.period)) < 0.15;
}

/**
 * Returns the measures of a comb that is laid over the onsets around index `now`.
 * @param {Pair[]} raw
 * @param {number} now
 */
function weighOnsets(raw, now) {
  const weights = raw.map((_, index) => 1.05 - Math.abs(index - now) / raw.length);
  const [lows, highs] = [0, 1].map((part) =>
    raw.map((_, index) => {
      const isAtAnEnd = index < 2 || index >= raw.length - 2;
      return isAtAnEnd ? 0 : sumOf(BLUR.map((weight, tap) => weight * raw[index - 2 + tap][part]));
    }),
  );
  const [meanLow, meanHigh] = [lows, highs].map((part) => sumOf(part.map((strength, at) => strength * weights[at])) / sumOf(weights));

  /** @param {Comb} comb */
  function gathered({ period, sinceBeat }) {
    let low = 0;
    let high = 0;
    let totalWeight = 0;
    const first = (now - sinceBeat + ONSET_DELAY) % period;
    for (let place = first < 0 ? first + period : first; place < raw.length - 1; place += period) {
      const index = Math.floor(place);
      const share = place - index;
      low += weights[index] * (lows[index] + (lows[index + 1] - lows[index]) * share);
      high += weights[index] * (highs[index] + (highs[index + 1] - highs[index]) * share);
      totalWeight += weights[index];
    }
    return { low: low / totalWeight, high: high / totalWeight };
  }

  return {
    /** @param {Comb} comb */
    fit(comb) {
      const { low, high } = gathered(comb);
      return (Math.sqrt(Math.max(low - meanLow, 0)) + Math.sqrt(Math.max(high - meanHigh, 0))) ** 2;
    },
    /** @param {Comb} comb */
    confidence(comb) {
      const { low, high } = gathered(comb);
      const contrast = (low + high) / (meanLow + meanHigh + SILENCE);
      return Math.min(Math.max((contrast - 1.75) / 3, 0), 1);
    },
  };
}

/**
 * @param {(comb: Comb) => number} fit
 * @param {Comb | undefined} expected This comb would carry on the count.
 */
function bestComb(fit, expected) {
  let coarse = { period: periodOf(USUAL_BPM), sinceBeat: 0 };
  let bestScore = -Infinity;
  for (let step = 0; step <= TEMPO_STEPS; step++) {
    const bpm = SLOWEST_BPM * TEMPO_STEP ** step;
    const period = periodOf(bpm);
    const oddness = Math.log2(bpm / USUAL_BPM) / TEMPO_SPREAD_OCTAVES;
    const appeal = Math.sqrt(bpm) * Math.exp(-0.5 * oddness * oddness);
    for (let sinceBeat = 0; sinceBeat < period; sinceBeat++) {
      const comb = { period, sinceBeat };
      const score = fit(comb) * appeal * (expected && areNear(expected, comb) ? LOYALTY : 1);
      if (score > bestScore) [bestScore, coarse] = [score, comb];
    }
  }

  let best = coarse;
  for (let stretch = -8; stretch <= 8; stretch++) {
    for (let shift = -4; shift <= 4; shift++) {
      const comb = { period: coarse.period * TEMPO_STEP ** (stretch / 8), sinceBeat: coarse.sinceBeat + shift / 4 };
      if (fit(comb) > fit(best)) best = comb;
    }
  }
  return best;
}

/**
 * Returns the count a second after `last`, from the strengths of the onsets around then. That time is at index `now`.
 * @param {Count} last
 * @param {Pair[]} strengths
 * @param {number} now
 * @returns {Count}
 */
export function nextCount(last, strengths, now) {
  let beats = last.beats + last.beatsPerSec;
  const period = periodOf(last.bpm);
  const onsets = weighOnsets(strengths, now);
  const comb = bestComb(onsets.fit, beats > SETTLED_BEATS ? { period, sinceBeat: (beats % 1) * period } : undefined);
  const confidence = onsets.confidence(comb);
  if (confidence < LEAST_CONFIDENCE) return { beats, beatsPerSec: last.bpm / 60, bpm: last.bpm, confidence };

  const bpm = periodOf(comb.period);
  // A first beat that is just ahead is beat 0.
  if (!last.bpm) beats = Math.max(((leadOver(comb, 0) + 1.1) % 1) - 0.1, 0);
  return { beats, beatsPerSec: bpm / 60 + leadOver(comb, beats), bpm, confidence };
}
