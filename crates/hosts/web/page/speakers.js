// Plays the game's sounds with Web Audio, which mixes on a thread of its own, so a slow frame makes
// no gap. The game knows each clip and each voice by a number.

import { onStop } from "./status.js";

/** The seconds over which a change is smoothed. Any quicker, and it clicks. */
const SMOOTHING = 0.015;
/** A larger file is streamed, as it would be hundreds of megabytes once it was decoded. */
const MAX_DECODED_BYTES = { compressed: 4 << 20, wave: 48 << 20 };
/** Two fades on this curve cross at half the power each. */
const FADE_IN = Float32Array.from({ length: 33 }, (_, step) => Math.sin((step * Math.PI) / 64));
const FADE_OUT = FADE_IN.slice().reverse();

/**
 * @typedef {object} Clip
 * @property {number} seconds 0 while it is being decoded, and -1 if that failed.
 * @property {AudioBuffer} [buffer]
 * @property {string} [url] Where a clip with no buffer is streamed from.
 */

/** @type {Map<number, Clip>} */
const clips = new Map();
/** @type {Map<number, Voice>} */
const voices = new Map();
/** @type {Set<HTMLAudioElement>} The streams that should be playing. */
const streams = new Set();
let lastId = 0;
let isAudible = true;

/** @type {{ context: AudioContext, mix: AudioNode } | undefined} */
let output;

/** @returns {{ context: AudioContext, mix: AudioNode }} */
function open() {
  if (output) return output;
  const context = new AudioContext();
  // Turns a mix down that would clip, and leaves any other as it is.
  const limits = { threshold: 0, knee: 0, ratio: 20, attack: 0.0002, release: 0.15 };
  const mix = new DynamicsCompressorNode(context, limits);
  mix.connect(context.destination);
  return (output = { context, mix });
}

/** @param {boolean} audible */
export function setAudible(audible) {
  isAudible = audible;
  // A browser refuses until the player has touched the page, and the next gesture tries again.
  (audible ? output?.context.resume() : output?.context.suspend())?.catch(() => {});
  for (const stream of streams) {
    if (audible) stream.play().catch(() => {});
    else stream.pause();
  }
}

for (const gesture of ["keydown", "pointerdown", "pointerup", "touchend"]) {
  addEventListener(gesture, () => setAudible(isAudible), true);
}
onStop(() => {
  setAudible(false);
  output?.context.close().catch(() => {});
  streams.clear();
});

/**
 * Starts to decode a file.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {number}
 */
export function decode(name, bytes) {
  /** @type {Clip} */
  const clip = { seconds: 0 };
  const fail = () => {
    clip.seconds = -1;
    console.warn(`WARN ${name}: this browser cannot decode the sound`);
  };
  const isWave = String.fromCharCode(...bytes.subarray(0, 4)) === "RIFF";
  if (bytes.length > MAX_DECODED_BYTES[isWave ? "wave" : "compressed"]) {
    clip.url = URL.createObjectURL(new Blob([bytes]));
    const probe = new Audio(clip.url);
    probe.onloadedmetadata = () => (clip.seconds = probe.duration);
    probe.onerror = fail;
  } else {
    const decoding = open().context.decodeAudioData(bytes.slice().buffer);
    decoding.then((buffer) => Object.assign(clip, { buffer, seconds: buffer.duration }), fail);
  }
  clips.set(++lastId, clip);
  return lastId;
}

/**
 * @param {number} clip
 * @returns {number}
 */
export function seconds(clip) {
  return clips.get(clip)?.seconds ?? -1;
}

/** @param {number} clip */
export function forget(clip) {
  URL.revokeObjectURL(clips.get(clip)?.url ?? "");
  clips.delete(clip);
}

/**
 * Makes a voice, which plays once it is given its settings.
 * @param {number} id The clip.
 * @param {boolean} loops
 * @param {number} fade The seconds over which it comes in.
 * @returns {number | undefined} Nothing while sound is not allowed, as every sound that the game
 *   had asked for would then burst out at the player's first gesture.
 */
export function start(id, loops, fade) {
  const clip = clips.get(id);
  const { context, mix } = open();
  const isWaking = isAudible && navigator.userActivation?.isActive;
  if (!clip || (context.state !== "running" && !isWaking)) return undefined;
  voices.set(++lastId, new Voice(context, mix, clip, loops, fade));
  return lastId;
}

/**
 * @param {number} voice
 * @param {number} gain
 * @param {number} pan From -1 at the left to 1 at the right.
 * @param {number} speed 0 pauses it.
 */
export function set(voice, gain, pan, speed) {
  voices.get(voice)?.set(gain, pan, speed);
}

/**
 * The part of the clip that is still to come, from 1 to 0.
 * @param {number} voice
 * @returns {number}
 */
export function remaining(voice) {
  return voices.get(voice)?.remaining() ?? 0;
}

/**
 * @param {number} voice
 * @param {number} fade The seconds over which it goes out.
 */
export function stop(voice, fade) {
  voices.get(voice)?.stop(Math.max(fade, SMOOTHING));
  voices.delete(voice);
}

class Voice {
  /**
   * @param {AudioContext} context
   * @param {AudioNode} mix
   * @param {Clip} clip
   * @param {boolean} loops
   * @param {number} fade
   */
  constructor(context, mix, clip, loops, fade) {
    this.context = context;
    this.clip = clip;
    this.loops = loops;
    this.speed = 0;
    this.isNew = true;
    /** How many seconds into the clip it was at the time `since`. */
    this.position = 0;
    this.since = context.currentTime;
    // Two channels, so that a mono clip in the centre is at full volume in both ears.
    this.volume = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
    this.panner = new StereoPannerNode(context);
    // One node cannot have two curves at once, and a voice may be stopped while it is coming in.
    const fadeIn = new GainNode(context, { gain: fade > 0 ? 0 : 1 });
    if (fade > 0) fadeIn.gain.setValueCurveAtTime(FADE_IN, context.currentTime, fade);
    this.fadeOut = new GainNode(context);
    this.volume.connect(this.panner).connect(fadeIn).connect(this.fadeOut).connect(mix);
    /** @type {AudioBufferSourceNode | undefined} */
    this.source = undefined;
    this.stream = clip.url === undefined ? undefined : new Audio(clip.url);
    if (this.stream) {
      Object.assign(this.stream, { loop: loops, preservesPitch: false });
      context.createMediaElementSource(this.stream).connect(this.volume);
    }
  }

  /**
   * @param {number} gain
   * @param {number} pan
   * @param {number} speed
   */
  set(gain, pan, speed) {
    const now = this.context.currentTime;
    /** @type {(param: AudioParam, value: number) => void} */
    const move = (param, value) => {
      if (this.isNew) param.value = value;
      else param.setTargetAtTime(value, now, SMOOTHING / 3);
    };
    move(this.volume.gain, speed === 0 ? 0 : gain);
    move(this.panner.pan, pan);
    this.isNew = false;
    if (speed === this.speed) return;
    [this.position, this.since, this.speed] = [this.elapsed(), now, speed];
    if (this.stream) this.#setStreamSpeed(this.stream, speed);
    else this.#setBufferSpeed(speed);
  }

  /** @param {number} speed */
  #setBufferSpeed(speed) {
    if (speed === 0) {
      this.source?.stop(this.context.currentTime + SMOOTHING);
      this.source = undefined;
    } else if (this.source) {
      this.source.playbackRate.value = speed;
    } else {
      const settings = { buffer: this.clip.buffer, loop: this.loops, playbackRate: speed };
      this.source = new AudioBufferSourceNode(this.context, settings);
      this.source.connect(this.volume);
      this.source.start(0, this.position);
    }
  }

  /**
   * @param {HTMLAudioElement} stream
   * @param {number} speed
   */
  #setStreamSpeed(stream, speed) {
    if (speed === 0) {
      streams.delete(stream);
      stream.pause();
      return;
    }
    stream.playbackRate = speed;
    stream.onended = () => streams.delete(stream);
    streams.add(stream);
    if (isAudible) stream.play().catch(() => {});
  }

  /** @returns {number} How many seconds into the clip it is. */
  elapsed() {
    const played = this.position + (this.context.currentTime - this.since) * this.speed;
    return this.stream?.currentTime ?? (this.loops ? played % this.clip.seconds : played);
  }

  /** @returns {number} */
  remaining() {
    return this.stream?.ended ? 0 : Math.max(1 - this.elapsed() / this.clip.seconds, 0);
  }

  /** @param {number} fade */
  stop(fade) {
    this.fadeOut.gain.setValueCurveAtTime(FADE_OUT, this.context.currentTime, fade);
    this.source?.stop(this.context.currentTime + fade);
    // The margin is for a context whose clock is behind the page's.
    setTimeout(() => {
      if (this.stream) this.#setStreamSpeed(this.stream, 0);
      this.fadeOut.disconnect();
    }, 1000 * fade + 250);
  }
}
