// The element that the game fills, its size, and the canvas in it.

import { element } from "./status.js";

export const stage = element("stage", HTMLElement);

/** @type {HTMLCanvasElement | undefined} */
let canvas;

/**
 * The stage's size in physical pixels, where the browser tells it. Rounding the logical size can be
 * a pixel out, which would blur the whole picture.
 * @type {ResizeObserverSize | undefined}
 */
let exact;

const observer = new ResizeObserver(([entry]) => (exact = entry.devicePixelContentBoxSize?.[0]));

/**
 * The width and height in physical pixels, and how many of those make a logical one.
 * @returns {[number, number, number]}
 */
export function size() {
  const scale = devicePixelRatio;
  /** @type {(logical: number, physical: number | undefined) => number} */
  const side = (logical, physical) =>
    physical !== undefined && Math.abs(physical - logical * scale) <= scale
      ? physical
      : Math.round(logical * scale);
  return [side(stage.clientWidth, exact?.inlineSize), side(stage.clientHeight, exact?.blockSize), scale];
}

/**
 * Replaces the canvas.
 * @param {string} renderer "webgpu" or "webgl2"
 * @returns {HTMLCanvasElement}
 */
export function newCanvas(renderer) {
  canvas?.remove();
  canvas = document.createElement("canvas");
  canvas.dataset.renderer = renderer;
  stage.prepend(canvas);
  observer.disconnect();
  observer.observe(canvas);
  return canvas;
}

/** @returns {boolean} */
export function isContextLost() {
  return canvas?.dataset.renderer === "webgl2" && !!canvas.getContext("webgl2")?.isContextLost();
}
