// A sketch's sounds, as functions of time, and the speakers that play them.

import { openEngine } from "./engine.js";
import { trackParameters } from "./parameters.js";

/** @import { Backend, Context, Kit, Manifest, Pair, Session, Sound, Texture } from "./types.d.ts" */

export const SAMPLE_RATE = 44100;
/** This is enough for the analysers behind the clock and the speakers ahead of it. */
const KEPT_BLOCKS = 24;
const CHUNK_SAMPLES = 4410;
/** The speakers are given this many seconds in advance, so that a slow frame makes no gap. */
const LEAD = 0.35;
const MOST_SOUND_DRIFT = 0.15;

/**
 * @param {{ file: number, samples: number }} plan
 * @param {Context["file"]} file
 * @returns {Promise<Sound>}
 */
async function openTrack({ file: index, samples }, file) {
  const decoded = await new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData((await file(index)).buffer);
  const sides = [0, decoded.numberOfChannels - 1].map((channel) => decoded.getChannelData(channel));
  return {
    addTo(left, right, first) {
      for (let at = Math.max(-first, 0); at < left.length; at++) {
        left[at] += sides[0][(first + at) % samples] ?? 0;
        right[at] += sides[1][(first + at) % samples] ?? 0;
      }
    },
    position: (secs) => Math.max(secs, 0) % (samples / SAMPLE_RATE),
    tune() {},
  };
}

/**
 * A sound pass is drawn a block at a time, with one sample to a pixel. It always has WebGL, which can be read at once.
 * @param {{ synth: Manifest, block: Pair }} plan
 * @param {Omit<Context, "sounds">} context
 * @returns {Promise<Sound>}
 */
async function openSynth({ synth: manifest, block: [width, height] }, context) {
  const canvas = document.createElement("canvas");
  const backend = /** @type {Backend} */ (context.kit.openWebGl?.(canvas, { manifest, isRead: false, onLost() {}, onRestored() {} }));
  const blockSamples = width * height;
  let firstRow = 0;
  /** @type {Kit} */
  const kit = { ...context.kit, animate: undefined, pull: undefined, feeds: { ...context.kit.feeds, viewport: () => [width, height, 0, firstRow] } };
  const parameters = trackParameters(manifest);
  const engine = await openEngine({ ...context, kit, manifest, backend, sounds: [] }, parameters);
  engine.resize([width, height]);
  /** @type {Map<number, Float32Array>} */
  const blocks = new Map();

  /** @param {number} index */
  function blockAt(index) {
    let block = blocks.get(index);
    if (!block) {
      // After about 13.5 hours a sample's number would outgrow an int, so the sound starts again there.
      firstRow = (index % (2 ** 31 / blockSamples)) * height;
      engine.frame({ frame: 0, clock: 0, secs: 0, delta: 1 / 60, fps: 60, date: Date.UTC(2000, 0), isLive: false }, []);
      const target = /** @type {Texture} */ (engine.resources[manifest.shown].texture);
      const texels = /** @type {Float32Array} */ (backend.read?.(target));
      block = texels.map((sample) => Math.min(Math.max(sample || 0, -1), 1));
      blocks.set(index, block);
      for (const old of [...blocks.keys()].slice(0, -KEPT_BLOCKS)) blocks.delete(old);
    }
    return block;
  }

  return {
    addTo(left, right, first) {
      let at = Math.max(-first, 0);
      while (at < left.length) {
        const block = blockAt(Math.floor((first + at) / blockSamples));
        for (let within = (first + at) % blockSamples; within < blockSamples && at < left.length; within++, at++) {
          left[at] += block[4 * within];
          right[at] += block[4 * within + 1];
        }
      }
    },
    position: (secs) => secs,
    tune(values) {
      for (const { name, style } of manifest.params) {
        const value = values[context.manifest.params.findIndex((param) => param.name === name)];
        if (!value || style === "trigger" || value.join() === parameters.get(name).join()) continue;
        parameters.set(name, value);
        blocks.clear();
      }
    },
    dispose() {
      engine.release();
      backend.dispose();
      canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    },
  };
}

/** @param {Session} session */
function playSpeakers({ manifest: { voices }, options, listeners, signal }) {
  if (options.muted || !voices.length) return;
  /** @type {AudioContext | undefined} */
  let speakers;
  /** @type {{ gate: GainNode, offset: number, next: number } | undefined} A run is sound that plays with no jump. */
  let run;
  // Browsers keep a page silent until its visitor has done something.
  function wake() {
    speakers ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    void speakers.resume();
  }
  for (const type of ["pointerup", "keydown"]) document.addEventListener(type, wake, { signal });
  signal.addEventListener("abort", () => void speakers?.close());

  listeners.push((frame) => {
    const now = speakers?.currentTime ?? 0;
    if (run && (!frame || Math.abs(now + run.offset - frame.moment.secs) > MOST_SOUND_DRIFT)) {
      run.gate.disconnect();
      run = undefined;
    }
    if (!frame || speakers?.state !== "running") return;
    const { secs } = frame.moment;
    if (!run) {
      // Whole samples keep the chunks from being resampled, which would click where they meet.
      const offset = Math.round((secs - now) * SAMPLE_RATE) / SAMPLE_RATE;
      run = { gate: speakers.createGain(), offset, next: Math.round((secs + 0.03) * SAMPLE_RATE) };
      run.gate.connect(speakers.destination);
    }
    for (; run.next < (secs + LEAD) * SAMPLE_RATE; run.next += CHUNK_SAMPLES) {
      const buffer = speakers.createBuffer(2, CHUNK_SAMPLES, SAMPLE_RATE);
      for (const voice of voices) frame.context.sounds[voice].addTo(buffer.getChannelData(0), buffer.getChannelData(1), run.next);
      const source = new AudioBufferSourceNode(speakers, { buffer });
      source.connect(run.gate);
      source.start(Math.max(run.next / SAMPLE_RATE - run.offset, 0));
    }
  });
}

/** @param {Kit} kit */
export function addSound(kit) {
  kit.openSound = (plan, context) => ("synth" in plan ? openSynth(plan, context) : openTrack(plan, context.file));
  kit.companions.push(playSpeakers);
}
