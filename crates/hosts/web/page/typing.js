// Typing. While one of the game's text fields has the caret, an unseen field of the page's has the
// keyboard. That brings the layout's letters, input methods, pasting and a phone's own keyboard.

import { stage } from "./stage.js";
import { element, hasStopped } from "./status.js";

const field = element("typing", HTMLInputElement);

/** @returns {HTMLElement} What should have the keyboard. */
export function keyTarget() {
  return field.hidden ? stage : field;
}

/**
 * Whether the browser has to handle a key, for what it types.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export function isText(event) {
  return event.target === field && (event.isComposing || !/^(Arrow|Tab|Home|End|Page|Enter)/.test(event.key));
}

/** @param {import("./host.js").Host} host */
export function connect(host) {
  const commit = () => {
    const text = field.value;
    field.value = "";
    if (hasStopped()) return;
    host.compose("");
    host.typeText(text);
  };
  field.addEventListener("input", (event) => {
    if (!(/** @type {InputEvent} */ (event).isComposing)) commit();
    else if (!hasStopped()) host.compose(field.value);
  });
  field.addEventListener("compositionend", commit);
  field.addEventListener("keydown", (event) => {
    if (hasStopped() || event.isComposing) return;
    // A paste arrives as input.
    if ((event.ctrlKey || event.metaKey) && /^[acx]$/i.test(event.key)) host.shortcut(event.key);
    else if (event.repeat) host.repeatKey(event.code);
    // A phone's keys have no code and no release.
    else if (!event.code && host.key(event.key, true)) host.key(event.key, false);
  });
  // A phone shows its keyboard only during a gesture.
  stage.addEventListener("pointerup", () => keyTarget().focus({ preventScroll: true }));
}

/**
 * An input method shows its choices beside this place, which is in logical pixels from the top left.
 * @param {number} x
 * @param {number} y
 * @param {number} height 0 when there is no caret.
 */
export function setCaret(x, y, height) {
  const hasKeyboard = stage.contains(document.activeElement);
  Object.assign(field.style, { left: `${x}px`, top: `${y}px`, height: `${height}px` });
  if (height === 0 && hasKeyboard) stage.focus({ preventScroll: true });
  field.hidden = height === 0;
  if (hasKeyboard) keyTarget().focus({ preventScroll: true });
}
