// Passes the keyboard, the mouse and fingers on to the game.

import { stage } from "./stage.js";
import { hasStopped } from "./status.js";
import * as typing from "./typing.js";

/** In the order of the bits of `MouseEvent.buttons`. */
const BUTTONS = ["MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward"];
/** Reloading, fullscreen and the developer's tools. */
const BROWSER_KEYS = ["F5", "F11", "F12"];
/** How far a line of the wheel is, in each `WheelEvent.deltaMode`: pixels, lines and pages. */
const WHEEL_STEPS = [100, 3, 1];

/**
 * Listens for as long as the game runs.
 * @template {keyof HTMLElementEventMap} K
 * @param {K} type
 * @param {(event: HTMLElementEventMap[K]) => void} listener
 */
function listen(type, listener) {
  stage.addEventListener(type, (event) => hasStopped() || listener(event), { passive: false });
}

/** @param {import("./host.js").Host} host */
export function connect(host) {
  connectKeys(host);
  connectMouse(host);
  connectFingers(host);
  typing.connect(host);
  // In a frame of another site's page, only a click gives the game the keyboard.
  listen("pointerdown", (event) => {
    typing.keyTarget().focus({ preventScroll: true });
    if (!document.pointerLockElement) stage.setPointerCapture(event.pointerId);
  });
  // Their releases will go elsewhere.
  listen("focusout", ({ relatedTarget }) => (relatedTarget instanceof Node && stage.contains(relatedTarget)) || host.releaseAll());
  document.addEventListener("visibilitychange", () => hasStopped() || host.releaseAll());
  stage.focus({ preventScroll: true });
}

/** @param {import("./host.js").Host} host */
function connectKeys(host) {
  listen("keydown", (event) => {
    if (event.isComposing) return;
    const isKnown = event.repeat || host.key(event.code, true);
    // Shift+Tab is the keyboard's way out of the game.
    const isTheBrowsers =
      typing.isText(event) ||
      BROWSER_KEYS.includes(event.code) ||
      event.metaKey ||
      (event.ctrlKey && !/^(Arrow|Space)/.test(event.code)) ||
      (event.shiftKey && event.code === "Tab");
    if (isKnown && !isTheBrowsers) event.preventDefault();
  });
  listen("keyup", (event) => {
    host.key(event.code, false);
    // macOS tells of no release while Command is held.
    if (event.key === "Meta") host.releaseAll();
  });
}

/** @param {import("./host.js").Host} host */
function connectMouse(host) {
  let held = 0;
  /** @param {PointerEvent} event */
  const report = (event) => {
    if (event.pointerType === "touch") return;
    if (document.pointerLockElement) host.moveMouse(event.movementX, event.movementY);
    else host.point(...place(event));
    // A second button comes as a move, and not as a press of its own.
    BUTTONS.forEach((name, bit) => {
      if ((held ^ event.buttons) & (1 << bit)) host.key(name, (event.buttons & (1 << bit)) !== 0);
    });
    held = event.buttons;
  };
  listen("pointerdown", report);
  listen("pointermove", report);
  listen("pointerup", report);
  listen("pointercancel", report);
  listen("pointerleave", (event) => event.pointerType === "touch" || host.leave());
  listen("contextmenu", (event) => event.preventDefault());
  // The middle button would scroll, and the side buttons would leave the page.
  // Any button would take the keyboard from the field for typing.
  listen("mousedown", (event) => (event.button > 0 || typing.keyTarget() !== stage) && event.preventDefault());
  listen("mouseup", (event) => event.button > 0 && event.preventDefault());
  listen("wheel", (event) => {
    event.preventDefault();
    const step = WHEEL_STEPS[event.deltaMode];
    host.wheel(-event.deltaX / step, -event.deltaY / step);
  });
}

/** @param {import("./host.js").Host} host */
function connectFingers(host) {
  /** @param {(event: PointerEvent) => void} report */
  const ofFinger = (report) => (/** @type {PointerEvent} */ event) =>
    event.pointerType === "touch" && report(event);
  const touch = ofFinger((event) => host.touch(event.pointerId, ...place(event)));
  listen("pointerdown", touch);
  listen("pointermove", touch);
  listen("pointerup", ofFinger((event) => host.lift(event.pointerId, false)));
  listen("pointercancel", ofFinger((event) => host.lift(event.pointerId, true)));
  if (matchMedia("(pointer: coarse)").matches) host.useTouch();
  const reportSafeArea = () => {
    const { paddingLeft, paddingTop, paddingRight, paddingBottom } = getComputedStyle(stage);
    const [left, top, right, bottom] = [paddingLeft, paddingTop, paddingRight, paddingBottom].map(parseFloat);
    if (!hasStopped()) host.setSafeArea(left, top, right, bottom);
  };
  // Turning a phone over moves its notch, and so changes the size inside the padding.
  new ResizeObserver(reportSafeArea).observe(stage);
  // iOS would show its magnifier, or zoom on a double tap.
  listen("touchend", (event) => event.cancelable && event.preventDefault());
}

/**
 * The middle of the physical pixel that an event is on, in logical pixels from the top left.
 * @param {PointerEvent} event
 * @returns {[number, number]}
 */
function place(event) {
  /** @param {number} logical */
  const middle = (logical) => (Math.floor(logical * devicePixelRatio) + 0.5) / devicePixelRatio;
  return [middle(event.clientX), middle(event.clientY)];
}
