// `iBands`, `iBeat`, and the parameters that follow them. All are functions of the sound and the time alone.

import { monoOf, spectrometer } from "./analysis.js";
import { nextCount } from "./beat.js";
import { ONSET_LAG, SLICES_PER_SEC, bandsOf, decayOf, onsetStrengths, pulseOf, sumOf } from "./levels.js";
import { blendOf } from "./parameters.js";
import { SAME_TIME } from "./stepping.js";

/** @import { Cadence, Context, Count, Kit, Moment, Music, Param, Sound } from "./types.d.ts" */

const SLICE_HOP = 441;
const SLICE_WINDOW = 1024;
const OCTAVE_EDGES = [1, 3, 6, 12, 24, 48, 96, 192, 512];
/** Nothing older than this many slices has a say in a level or in the pulse. */
const MEMORY = 150;
/** A comb reaches this many slices to each side of its time. */
const REACH = 450;
const LONGEST_COUNT_SECS = 3600;
/** A switch or a menu changes, and a trigger fires, when its band rises past this. */
const THRESHOLD = 0.5;
/** @type {Music} */
const NO_MUSIC = { bands: [0, 0, 0, 0], beats: 0, bpm: 0, pulse: 0, confidence: 0 };

/**
 * Returns a function that gives the slices from `first` up to `end`. A slice is the power in each of eight octaves.
 * @param {Sound} sound
 */
function slicer(sound) {
  const magnitudesOf = spectrometer(SLICE_WINDOW);
  const hann = Float64Array.from({ length: SLICE_WINDOW }, (_, at) => 0.5 - 0.5 * Math.cos((2 * Math.PI * at) / SLICE_WINDOW));
  const fullScale = (3 / 32) * SLICE_WINDOW ** 2;
  /** @type {Map<number, number[]>} */
  const known = new Map();

  /** @param {number} index */
  function sliceAt(index) {
    let slice = known.get(index);
    if (slice) return slice;
    const magnitudes = magnitudesOf(monoOf(sound, index * SLICE_HOP - SLICE_WINDOW / 2, SLICE_WINDOW), hann);
    const powers = Array.from(magnitudes, (magnitude) => magnitude ** 2 / fullScale);
    slice = OCTAVE_EDGES.slice(1).map((end, octave) => sumOf(powers.slice(OCTAVE_EDGES[octave], end)));
    known.set(index, slice);
    return slice;
  }

  return (/** @type {number} */ first, /** @type {number} */ end) => {
    for (const index of known.keys()) if (Math.abs(index - end) > 3 * REACH) known.delete(index);
    return Array.from({ length: end - first }, (_, offset) => sliceAt(first + offset));
  };
}

/**
 * Returns a function that gives the music at a time.
 * @param {Sound} sound
 * @param {boolean} countsBeats
 * @returns {(secs: number) => Music}
 */
function listenTo(sound, countsBeats) {
  const slicesOf = slicer(sound);
  /** @type {Map<number, Count>} */
  const counts = new Map();

  /** @param {number} second */
  function countAt(second) {
    let count = { beats: 0, beatsPerSec: 0, bpm: 0, confidence: 0 };
    // A count needs all the seconds before it.
    for (let next = second - (second % LONGEST_COUNT_SECS); next <= second; next++) {
      const now = next * SLICES_PER_SEC;
      const first = Math.max(now - REACH, 0);
      count = counts.get(next) ?? nextCount(count, onsetStrengths(slicesOf(first - ONSET_LAG, first + 2 * REACH)), now - first);
      counts.set(next, count);
    }
    return count;
  }

  return (secs) => {
    const now = Math.floor(secs * SLICES_PER_SEC + SAME_TIME);
    const lateSecs = Math.max(secs - now / SLICES_PER_SEC, 0);
    const slices = slicesOf(now + 1 - MEMORY, now + 1);
    const levels = { ...NO_MUSIC, bands: bandsOf(slices, lateSecs), pulse: pulseOf(onsetStrengths(slices), lateSecs) };
    if (!countsBeats) return levels;
    const second = Math.floor(Math.max(now, 0) / SLICES_PER_SEC);
    const { beats, beatsPerSec, bpm, confidence } = countAt(second);
    return { ...levels, beats: beats + beatsPerSec * Math.max(secs - second, 0), bpm, confidence };
  };
}

/** @param {{ beats: number, bpm: number }} count */
function beatPulse({ beats, bpm }) {
  const pastBeat = Math.max(beats - Math.floor(beats + SAME_TIME), 0);
  return bpm > 0 ? decayOf((pastBeat * 60) / bpm) : 0;
}

/**
 * @param {Music} music
 * @param {string} band
 */
function levelIn(music, band) {
  if (band === "beat") return beatPulse(music);
  return band === "pulse" ? music.pulse : music.bands[["low", "middle", "high", "overall"].indexOf(band)];
}

/** @param {Kit} kit */
export function addMusic(kit) {
  /** @type {WeakMap<Sound, ReturnType<typeof listenTo>>} */
  const listeners = new WeakMap();
  let last = { secs: NaN, music: NO_MUSIC };
  /** @type {Map<Cadence, Map<Param, number>>} These are the levels that each trigger saw in each cadence's last step. */
  const lastLevels = new Map();

  /**
   * @param {Moment} moment
   * @param {Context} context
   */
  function musicAt({ secs }, { manifest, sounds }) {
    if (!manifest.listening) return NO_MUSIC;
    if (secs === last.secs) return last.music;
    const { sound: index, bpm, countsBeats } = manifest.listening;
    let music = NO_MUSIC;
    if (index !== undefined) {
      const listener = listeners.get(sounds[index]) ?? listenTo(sounds[index], countsBeats);
      listeners.set(sounds[index], listener);
      music = listener(secs);
    }
    if (bpm) {
      const count = { beats: (secs * bpm) / 60, bpm };
      music = { ...music, ...count, confidence: 1, pulse: beatPulse(count) };
    }
    last = { secs, music };
    return music;
  }

  kit.feeds.bands = ({ step, context }) => musicAt(step, context).bands;
  kit.feeds.beat = ({ step, context }) => {
    const { beats, bpm, pulse, confidence } = musicAt(step, context);
    return [beats, bpm, pulse, confidence];
  };

  kit.pull = (param, own, moment, context, cadence) => {
    if (!param.follow) return own;
    const { band, to } = param.follow;
    const level = levelIn(musicAt(moment, context), band);
    if (param.style === "trigger") {
      if (!cadence) return own;
      const levels = lastLevels.get(cadence) ?? new Map();
      const before = levels.get(param) ?? 0;
      lastLevels.set(cadence, levels.set(param, level));
      // A pulse can have decayed past any threshold by the time that a slow frame sees it.
      const fires = band === "pulse" || band === "beat" ? level > before : before < THRESHOLD && level >= THRESHOLD;
      return fires ? [1] : own;
    }
    if (param.number === "bool" || param.style === "menu") return level >= THRESHOLD ? to : own;
    return own.map((start, index) => blendOf(param, start, to[index], level));
  };
}
