// Fetches the game's code and all of its files before `main` runs, so that no tick waits for a file.

import * as files from "./files.js";
import { showProgress } from "./status.js";

/**
 * What `quadrille ship` says of a build, in game.json.
 * @typedef {object} Manifest
 * @property {string} build
 * @property {string} identifier
 * @property {number} code The size of the WebAssembly module.
 * @property {Array<[string, number]>} files The path and size of each file in game.data.
 */

/** The flags that name a file for the game to read. */
const INPUT_FLAGS = ["level", "load", "replay", "input", "script"];
const MAX_INPUT_BYTES = 256 << 20;

const build = document.querySelector("meta[name=build]")?.getAttribute("content") ?? "";

/** @returns {Promise<{ glue: import("./host.js").Glue, module: WebAssembly.Module }>} */
export async function downloadGame() {
  /** @type {Manifest} */
  const manifest = await named("game.json", async () => (await request("game.json")).json());
  if (manifest.build !== build) {
    throw new Error("The game has been updated since this page was fetched. Reload it.");
  }
  files.useStorageOf(manifest.identifier);
  const dataSize = manifest.files.reduce((sum, [, size]) => sum + size, 0);
  let arrived = 0;
  /** @param {number} bytes */
  const count = (bytes) => showProgress((arrived += bytes) / (manifest.code + dataSize));

  const [glue, module, data] = await Promise.all([
    named("game.js", () => import(`./game.js?${build}`)),
    named("game_bg.wasm", async () =>
      WebAssembly.compileStreaming(counted(await request("game_bg.wasm"), count)),
    ),
    named("game.data", async () => {
      if (dataSize === 0) return new ArrayBuffer(0);
      const bytes = await counted(await request("game.data"), count).arrayBuffer();
      if (bytes.byteLength === dataSize) return bytes;
      throw new Error(`it has ${bytes.byteLength} bytes, and should have ${dataSize}`);
    }),
  ]);
  let offset = 0;
  for (const [path, size] of manifest.files) {
    files.add(path, new Uint8Array(data, offset, size));
    offset += size;
  }
  await downloadInputs();
  return { glue, module };
}

/** Fetches the files in the page's folder that its address names. The game reports a missing one. */
async function downloadInputs() {
  const flags = new URLSearchParams(location.search);
  for (const path of INPUT_FLAGS.flatMap((flag) => flags.get(flag) ?? [])) {
    const parts = path.split("/");
    if (files.describe(path) || parts.some((part) => part === "" || part === "..")) continue;
    await named(path, async () => {
      const response = await fetch(parts.map(encodeURIComponent).join("/"), { cache: "no-cache" });
      if (response.status === 404) return;
      const file = await succeeded(response).blob();
      if (file.size > MAX_INPUT_BYTES) throw new Error("it is larger than the limit of 256 MB");
      files.add(parts.filter((part) => part !== ".").join("/"), new Uint8Array(await file.arrayBuffer()));
    });
  }
}

/**
 * Adds a file's name to any error in getting it.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} get
 * @returns {Promise<T>}
 */
async function named(name, get) {
  try {
    return await get();
  } catch (cause) {
    const text = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`${name}: cannot load: ${text}`, { cause });
  }
}

/**
 * @param {string} name
 * @returns {Promise<Response>}
 */
async function request(name) {
  return succeeded(await fetch(`${name}?${build}`));
}

/**
 * @param {Response} response
 * @returns {Response}
 */
function succeeded(response) {
  if (response.ok) return response;
  throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
}

/**
 * The same body, counted as it arrives. It has the type that a module needs to be compiled
 * meanwhile, whichever type the server gave.
 * @param {Response} response
 * @param {(bytes: number) => void} count
 * @returns {Response}
 */
function counted(response, count) {
  const counter = new TransformStream({
    transform(chunk, output) {
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  const headers = { "content-type": "application/wasm" };
  return new Response(response.body?.pipeThrough(counter), { headers });
}
