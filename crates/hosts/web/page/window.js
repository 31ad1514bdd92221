// The page as the game's window: its title, icon and cursor, fullscreen, focus and the clipboard.

import * as saves from "./saves.js";
import { stage } from "./stage.js";
import { element, hasStopped, onStop } from "./status.js";

/** The toolbar shows while the mouse is this near the top, and for this long after a touch there. */
const TOOLBAR = { reach: 48, milliseconds: 3000 };

const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
const shippedIcon = icon.href;

/** What the game has asked for. A browser grants the first three only soon after a gesture. */
const wanted = {
  fullscreen: false,
  lock: false,
  /** @type {string | undefined} */
  copy: undefined,
  closePrompt: false,
};

/** @type {(text: string | undefined, cause?: string) => void} */
let deliverPaste = () => {};
/** @type {{ text: string, time: number } | undefined} What the player last pasted by keys. */
let lastPaste;

/**
 * Listens for as long as the game runs.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: Event) => void} listener
 */
function listen(target, type, listener) {
  target.addEventListener(type, (event) => hasStopped() || listener(event));
}

/** @param {import("./host.js").Host} host */
export function connect(host) {
  // Choosing a file takes the focus, and a game that then saved would write over what was imported.
  const reportFocus = () => saves.pausesGame() || host.setFocus(!document.hidden && document.hasFocus());
  listen(element("saves", HTMLElement), "close", reportFocus);
  for (const type of ["focus", "blur"]) listen(window, type, reportFocus);
  listen(document, "visibilitychange", reportFocus);
  reportFocus();
  listen(window, "pagehide", () => host.keepSettings());
  listen(window, "beforeunload", (event) => wanted.closePrompt && !saves.hasImported && event.preventDefault());

  listen(document, "fullscreenchange", () => {
    wanted.fullscreen = !!document.fullscreenElement;
    host.setFullscreen(wanted.fullscreen);
  });
  for (const gesture of ["keydown", "pointerup"]) listen(stage, gesture, grantWishes);

  deliverPaste = (text, cause) => hasStopped() || host.paste(text, cause);
  listen(document, "paste", (event) => {
    const text = /** @type {ClipboardEvent} */ (event).clipboardData?.getData("text/plain");
    lastPaste = text === undefined ? undefined : { text, time: performance.now() };
  });

  connectToolbar();
  onStop(() => {
    document.exitPointerLock?.();
    if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
  });
}

function connectToolbar() {
  const toolbar = element("toolbar", HTMLElement);
  let timer = 0;
  /** @type {(isShown: boolean, isBrief: boolean) => void} */
  const show = (isShown, isBrief) => {
    clearTimeout(timer);
    toolbar.classList.toggle("shown", isShown);
    if (isBrief) timer = window.setTimeout(show, TOOLBAR.milliseconds, false, false);
  };
  show(true, true);
  addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") show(event.clientY < TOOLBAR.reach && !document.pointerLockElement, false);
  });
  // It waits for the finger to lift, so that it does not take the same tap.
  addEventListener("pointerup", (event) => {
    const isNear = event.clientY < toolbar.offsetTop + TOOLBAR.reach;
    if (event.pointerType === "touch" && isNear) show(true, true);
  });

  const button = element("fullscreen", HTMLButtonElement);
  // An iPhone has none, and nor has a frame that forbids it.
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () => {
    setFullscreen(!document.fullscreenElement);
    stage.focus();
  };
}

/** Asks for each thing that the game wants and lacks. If that is refused, the next gesture tries again. */
function grantWishes() {
  if (navigator.userActivation?.isActive === false) return;
  // Fullscreen uses the gesture up, and so goes last.
  if (wanted.lock && !document.pointerLockElement) stage.requestPointerLock?.()?.catch(() => {});
  const text = wanted.copy;
  if (text !== undefined) {
    wanted.copy = undefined;
    navigator.clipboard?.writeText(text).catch(() => console.warn("WARN the browser does not let this page copy"));
  }
  if (wanted.fullscreen && !document.fullscreenElement && document.fullscreenEnabled) {
    document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => {});
  }
}

/**
 * @param {number} width
 * @param {Uint8Array} rgba
 * @returns {string}
 */
function imageUrl(width, rgba) {
  const pixels = new ImageData(new Uint8ClampedArray(rgba), width);
  const canvas = Object.assign(document.createElement("canvas"), { width, height: pixels.height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/**
 * With no pixels, it is the icon that the game was shipped with.
 * @param {number} width
 * @param {Uint8Array} rgba
 */
export function setIcon(width, rgba) {
  icon.href = rgba.length > 0 ? imageUrl(width, rgba) : shippedIcon;
}

/** @param {boolean} isHidden */
export function setPlainCursor(isHidden) {
  stage.style.cursor = isHidden ? "none" : "";
}

/**
 * @param {number} width
 * @param {Uint8Array} rgba
 * @param {number} x The pixel that points.
 * @param {number} y
 */
export function setCursorImage(width, rgba, x, y) {
  stage.style.cursor = `url("${imageUrl(width, rgba)}") ${x} ${y}, auto`;
}

/** @param {boolean} isLocked */
export function setLocked(isLocked) {
  wanted.lock = isLocked;
  if (isLocked) grantWishes();
  else document.exitPointerLock?.();
}

/** @param {boolean} fullscreen */
export function setFullscreen(fullscreen) {
  wanted.fullscreen = fullscreen;
  if (fullscreen) grantWishes();
  else if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
}

/** @param {boolean} asks */
export function setClosePrompt(asks) {
  wanted.closePrompt = asks;
}

/** @param {string} text */
export function copy(text) {
  wanted.copy = text;
  grantWishes();
}

/** Text that the player has just pasted by keys needs no permission. For any other, the browser asks. */
export function requestPaste() {
  const byKeys = lastPaste && performance.now() - lastPaste.time < 1000 ? lastPaste.text : undefined;
  lastPaste = undefined;
  const read = async () => byKeys ?? navigator.clipboard.readText();
  read().then(deliverPaste, () => deliverPaste(undefined, "the browser does not let this page read the clipboard"));
}
