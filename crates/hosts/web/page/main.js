// Fetches the game, and calls its `main`.

import { downloadGame } from "./download.js";
import * as files from "./files.js";
import * as gamepads from "./gamepads.js";
import * as loop from "./loop.js";
import * as speakers from "./speakers.js";
import * as stage from "./stage.js";
import * as status from "./status.js";
import * as typing from "./typing.js";
import * as gameWindow from "./window.js";

// What the game imports.
Object.assign(globalThis, { quadrille: { files, gamepads, loop, speakers, stage, status, typing, gameWindow } });

/** @param {unknown} cause */
function fail(cause) {
  status.showError(cause instanceof Error ? cause.message : String(cause));
}

/**
 * Running out of memory or of stack is no panic, and is only thrown. Other scripts' errors, such as
 * an extension's, are not the game's.
 * @param {unknown} cause
 */
function failIfInGame(cause) {
  if (!(cause instanceof Error)) return;
  if (cause instanceof WebAssembly.RuntimeError || /wasm-function|\.wasm/.test(cause.stack ?? "")) {
    status.showError(`the game crashed: ${cause.message}`);
  }
}

addEventListener("error", (event) => failIfInGame(event.error));
addEventListener("unhandledrejection", (event) => failIfInGame(event.reason));

try {
  const { glue, module } = await downloadGame();
  const exports = await glue.default({ module_or_path: module });
  glue.prepare();
  if (exports.main(0, 0) !== 0) status.showError("the game's `main` returned an error");
  else if (!loop.isHandedOver) status.showEnd();
} catch (cause) {
  fail(cause);
}
