// What the page tells the player when there is no game to show: progress, the end, or an error.

const root = document.documentElement;

/** @type {Array<() => void>} */
const stopListeners = [];

/**
 * The element with this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html lacks the element "${id}"`);
  return found;
}

/**
 * The names and values of the address's query, by turns.
 * @returns {string[]}
 */
export function query() {
  return [...new URLSearchParams(location.search)].flat();
}

/**
 * Whether the game has ended or failed. It must then be called no more, since a panic leaves it
 * half way through a call.
 * @returns {boolean}
 */
export function hasStopped() {
  return root.dataset.state === "ended" || root.dataset.state === "failed";
}

/** @param {() => void} listener Is called when the game ends or fails. */
export function onStop(listener) {
  stopListeners.push(listener);
}

/** @param {number} fraction */
export function showProgress(fraction) {
  element("progress", HTMLProgressElement).value = fraction;
}

export function showGame() {
  show("running", "");
}

export function showHeadless() {
  show("headless", "Running with no picture. The output is in the console.");
}

export function showEnd() {
  show("ended", "The game has ended.");
}

/** @param {string} message */
export function showError(message) {
  // A panic is followed by a trap, which says less.
  if (root.dataset.state === "failed") return;
  console.error(message);
  delete root.dataset.state;
  show("failed", message);
}

/**
 * @param {string} state
 * @param {string} message
 */
function show(state, message) {
  if (hasStopped() || root.dataset.state === state) return;
  root.dataset.state = state;
  element("message", HTMLElement).textContent = message;
  if (hasStopped()) for (const listener of stopListeners.splice(0)) listener();
}
