// Draws the gallery of materials and effects on each renderer, and compares it with the desktop's picture.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { PNG } from "pngjs";

import { WEBGPU_FLAGS } from "./support/browser.js";
import { difference, opener, requiredVariable } from "./support/game.js";

const folder = mkdtempSync(join(tmpdir(), "quadrille-"));
after(() => rmSync(folder, { recursive: true }));
cpSync(new URL("../examples/levels", import.meta.url), folder, { recursive: true });

// Time stands still, so that it does not matter which frame is compared.
const level = readFileSync(join(folder, "effects.json"), "utf8");
writeFileSync(join(folder, "still.json"), level.replace('"resources": {', '"resources": { "time": { "paused": true },'));
const paths = ["still.json", "gallery.png", ...readdirSync(join(folder, "effects")).map((name) => `effects/${name}`)];

function desktopPicture() {
  const env = { ...process.env, QUADRILLE_DATA_DIR: join(folder, "data") };
  const words = "--level still.json --headless --ticks 1 --screenshot picture.png".split(" ");
  execFileSync(requiredVariable("DESKTOP_PROBE"), words, { cwd: folder, env, stdio: "pipe" });
  return PNG.sync.read(readFileSync(join(folder, "picture.png")));
}

/** Serves the gallery's files after the probe's own, as if it had been shipped with them. */
async function addFiles(page) {
  const files = paths.map((path) => readFileSync(join(folder, path)));
  await page.route(/game\.json/, async (route) => {
    const json = await (await route.fetch()).json();
    json.files.push(...paths.map((path, index) => [path, files[index].length]));
    await route.fulfill({ json });
  });
  await page.route(/game\.data/, async (route) => {
    await route.fulfill({ body: Buffer.concat([await (await route.fetch()).body(), ...files]) });
  });
}

const expected = desktopPicture();

for (const [renderer, flags] of Object.entries({ webgl2: [], webgpu: WEBGPU_FLAGS })) {
  describe(`materials and effects on ${renderer}`, () => {
    const open = opener(requiredVariable("WEB_PROBE"), flags);

    test("look as they do on the desktop", async (t) => {
      const viewport = { width: expected.width, height: expected.height };
      const game = await open(t, { query: "level=still.json", prepare: addFiles, viewport });
      assert.equal(await game.renderer(), renderer);
      await game.frames(2);
      const share = difference(await game.picture(), expected);
      assert.ok(share < 0.001, `${share} of it differs`);
      assert.deepEqual(
        game.log.filter((line) => /WARN|ERROR/.test(line)),
        [],
      );
    });
  });
}
