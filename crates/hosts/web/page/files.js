// The files that the game reads and writes: those that were fetched, and the player's own.
//
// An absolute path is an item of localStorage, as the time of writing, a colon and the bytes in
// base 64. That is the one store that answers at once, so a tick knows whether its save has
// succeeded, and an item is replaced whole or not at all.

/** What the names of this game's items start with. Every game on a site has the same storage. */
let itemPrefix = "";

/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
const fetched = new Map();

/**
 * Stands in for the browser's storage, if it is set.
 * @type {Map<string, string> | undefined}
 */
let memory;

/** @param {string} identifier */
export function useStorageOf(identifier) {
  itemPrefix = `quadrille:${encodeURIComponent(identifier)}:`;
}

export function keepSavesInMemory() {
  memory = new Map();
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function add(path, bytes) {
  fetched.set(path, bytes);
}

/**
 * @param {string} path
 * @returns {Uint8Array<ArrayBuffer> | undefined}
 */
export function read(path) {
  if (!path.startsWith("/")) return fetched.get(path);
  const item = stored(path);
  return item && decode(item.text);
}

/**
 * The size in bytes, and the time of the last write in milliseconds.
 * @param {string} path
 * @returns {[number, number] | undefined}
 */
export function describe(path) {
  if (!path.startsWith("/")) {
    const bytes = fetched.get(path);
    return bytes && [bytes.length, 0];
  }
  const item = stored(path);
  if (!item) return undefined;
  const padding = item.text.slice(-2).split("=").length - 1;
  return [Math.floor((item.text.length * 3) / 4) - padding, item.time];
}

/**
 * The names of the files and folders directly after `prefix`.
 * @param {string} prefix
 * @returns {string[]}
 */
export function list(prefix) {
  const paths = prefix.startsWith("/") ? storedPaths() : [...fetched.keys()];
  const inside = paths.filter((path) => path.startsWith(prefix));
  return [...new Set(inside.map((path) => path.slice(prefix.length).split("/")[0]))];
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {string | undefined} Why it failed, if it did.
 */
export function write(path, bytes) {
  if (!path.startsWith("/")) {
    // The bytes are a view of the game's memory.
    fetched.set(path, bytes.slice());
    download(path);
    return undefined;
  }
  try {
    const item = `${Date.now()}:${encode(bytes)}`;
    if (memory) memory.set(path, item);
    else localStorage.setItem(itemPrefix + path, item);
    return undefined;
  } catch (cause) {
    const isRefused = cause instanceof DOMException && cause.name === "SecurityError";
    return isRefused || !storage()
      ? "the browser does not let this page store anything"
      : "the browser's storage for this site is full";
  }
}

/** @param {string} path */
export function remove(path) {
  if (!path.startsWith("/")) fetched.delete(path);
  else if (memory) memory.delete(path);
  else storage()?.removeItem(itemPrefix + path);
}

/**
 * Hands a file to the player.
 * @param {string} path
 */
export function download(path) {
  const link = document.createElement("a");
  link.download = path.slice(path.lastIndexOf("/") + 1);
  link.href = URL.createObjectURL(new Blob([read(path) ?? ""], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Storage that the browser refuses reads as empty, so that the game still starts.
 * @returns {Storage | undefined}
 */
function storage() {
  try {
    return localStorage ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} path
 * @returns {{ time: number, text: string } | undefined}
 */
function stored(path) {
  const item = memory ? memory.get(path) : storage()?.getItem(itemPrefix + path);
  if (typeof item !== "string") return undefined;
  const colon = item.indexOf(":");
  return { time: Number(item.slice(0, colon)) || 0, text: item.slice(colon + 1) };
}

/** @returns {string[]} */
function storedPaths() {
  if (memory) return [...memory.keys()];
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(itemPrefix));
  return keys.map((key) => key.slice(itemPrefix.length));
}

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
function encode(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    text += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return btoa(text);
}

/**
 * Text that is not base 64 gives an empty file, which the game reports as damaged.
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
function decode(text) {
  try {
    return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}
