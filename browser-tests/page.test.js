// Loading, errors, and the canvas.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { WEBGPU_FLAGS } from "./support/browser.js";
import { opener, pixel, requiredVariable } from "./support/game.js";

const folder = requiredVariable("WEB_PROBE");
const isRed = (picture, x, y) => pixel(picture, x, y).join() === "255,0,0";

/** The probe's square is 50 across, and 100 from the left and the bottom. Its edges must be sharp. */
async function showsSquare(game, scale) {
  const picture = await game.picture();
  const [left, right] = [100 * scale, 150 * scale];
  const [top, bottom] = [picture.height - right, picture.height - left];
  const inside = isRed(picture, left, top) && isRed(picture, right - 1, bottom - 1);
  const background = pixel(picture, 0, 0).join();
  const outside = [[left - 1, top], [left, top - 1], [right, bottom - 1], [right - 1, bottom]];
  return inside && outside.every((at) => pixel(picture, ...at).join() === background);
}

/** Keeps the devices that the page gets, in `window.devices`. */
function keepDevices() {
  const request = GPUAdapter.prototype.requestDevice;
  window.devices = [];
  GPUAdapter.prototype.requestDevice = async function (options) {
    window.devices.push(await request.call(this, options));
    return window.devices.at(-1);
  };
}

describe("loading", () => {
  const open = opener(folder);

  test("a progress bar shows until all has arrived", async (t) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const prepare = (page) => page.route("**/game.data*", (route) => held.then(() => route.continue()));
    const game = await open(t, { prepare, state: "loading" });
    await game.page.waitForFunction(() => document.querySelector("progress").value > 0.5);
    assert.ok(await game.page.locator("progress").isVisible());
    release();
    await game.reaches("running");
    assert.ok(await game.page.locator("progress").isHidden());
  });

  for (const [file, answer, message] of [
    ["game.data", { status: 404 }, /^game.data: cannot load: the server answered 404/],
    ["game.data", { body: "cut" }, /^game.data: cannot load: it has 3 bytes, and should have \d+/],
    ["game_bg.wasm", { status: 500 }, /^game_bg.wasm: cannot load: the server answered 500/],
    ["game.json", { json: { build: "other" } }, /has been updated/],
    ["loop.js", { status: 404 }, /scripts cannot be fetched/],
  ]) {
    test(`${file} as ${JSON.stringify(answer)} is shown on the page`, async (t) => {
      const prepare = (page) => page.route(`**/${file}*`, (route) => route.fulfill(answer));
      const game = await open(t, { prepare, state: null });
      assert.match(await game.reaches("failed"), message);
    });
  }

  test("a panic is shown on the page, as text", async (t) => {
    const game = await open(t);
    await game.press("p");
    assert.match(await game.reaches("failed"), /panicked at .*main.rs:\d+:\d+:\nit was <i>asked<\/i> to/);
  });

  test("a system's error is shown on the page", async (t) => {
    const game = await open(t);
    await game.press("e");
    assert.match(await game.reaches("failed"), /a system gave up/);
  });
});

describe("a browser with no graphics", () => {
  const open = opener(folder, ["--disable-3d-apis"]);

  test("is told so", async (t) => {
    const game = await open(t, { state: null });
    assert.match(await game.reaches("failed"), /try another browser/);
  });
});

for (const [renderer, flags] of Object.entries({ webgl2: [], webgpu: WEBGPU_FLAGS })) {
  describe(`the canvas on ${renderer}`, () => {
    const open = opener(folder, flags);

    test("follows the page's size, at its density", async (t) => {
      const game = await open(t, { deviceScaleFactor: 2 });
      assert.equal(await game.renderer(), renderer);
      await game.until(() => showsSquare(game, 2));
      await game.page.setViewportSize({ width: 301, height: 421 });
      await game.until(() => showsSquare(game, 2));
      await game.press("i");
      assert.equal((await game.logs(/size Some\(Vec2\((.*)\)\)/))[1], "301.0, 421.0");
    });

    test("is replaced when its context is lost, and the game goes on", async (t) => {
      const game = await open(t, { prepare: (page) => renderer === "webgpu" && page.addInitScript(keepDevices) });
      await game.press("n");
      await game.page.evaluate(() => {
        const canvas = document.querySelector("canvas");
        canvas.id = "first";
        if (window.devices) window.devices[0].destroy();
        else canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
      });
      await game.page.locator("#first").waitFor({ state: "detached" });
      await game.until(() => showsSquare(game, 1));
      await game.press("s");
      await game.logs(/Saved.*a count of 1/);
    });
  });
}
