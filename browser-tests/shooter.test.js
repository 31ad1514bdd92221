// Plays the shipped shooter by real key presses, and compares it with the desktop's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { PNG } from "pngjs";

import { WEBGPU_FLAGS } from "./support/browser.js";
import { difference, opener, requiredVariable } from "./support/game.js";

const scratch = mkdtempSync(join(tmpdir(), "quadrille-"));
after(() => rmSync(scratch, { recursive: true }));

/** Runs the desktop's shooter with no window, on a file with these bytes, and gives what it prints. */
function onDesktop(flag, bytes, ...flags) {
  const file = join(scratch, "given");
  writeFileSync(file, bytes);
  const env = { ...process.env, QUADRILLE_DATA_DIR: join(scratch, "data") };
  const words = ["--headless", flag, file, ...flags];
  return execFileSync(requiredVariable("DESKTOP_SHOOTER"), words, { env, encoding: "utf8", stdio: "pipe" });
}

function desktopPicture(save) {
  const file = join(scratch, "picture.png");
  onDesktop("--load", save, "--ticks", "0", "--screenshot", file);
  return PNG.sync.read(readFileSync(file));
}

/** Drawing in software is slow, so the page is the desktop window's size only for a picture. */
const viewport = { width: 256, height: 144 };

async function fullPicture(game) {
  await game.page.setViewportSize({ width: 1280, height: 720 });
  await game.frames(2);
  const picture = await game.picture();
  await game.page.setViewportSize(viewport);
  return picture;
}

const choose = (game, place) => game.press(...Array(place).fill("ArrowDown"), "Enter");

/** Quits from the pause menu, and has the desktop play the run's replay to the same checksum. */
async function quitAndCompare(game) {
  await choose(game, 3);
  await game.frames(4);
  const replay = await game.download(() => choose(game, 4));
  const [checksum] = await game.logs(/^checksum [0-9a-f]{16}$/);
  await game.reaches("ended");
  assert.equal(onDesktop("--replay", replay, "--checksum").trim(), checksum);
}

for (const [renderer, flags] of Object.entries({ webgl2: [], webgpu: WEBGPU_FLAGS })) {
  describe(`the shooter on ${renderer}`, () => {
    const open = opener(requiredVariable("WEB_SHOOTER"), flags);

    test("plays as on the desktop, saves, and continues after a reload", async (t) => {
      const game = await open(t, { query: "seed=7&record=run.replay&checksum", viewport });
      assert.equal(await game.renderer(), renderer);
      await game.frames(4);
      const title = await fullPicture(game);
      await choose(game, 0);
      // Particles are in no save, so it neither fires nor flies far before the pictures are compared.
      await game.hold(["w", "a"], 3);
      await game.hold(["a"], 9);
      await game.press("Escape");
      await choose(game, 1);
      const paused = await fullPicture(game);

      await game.clickToolbar("Saves");
      const save = await game.download(() => game.page.getByRole("button", { name: "Export" }).click());
      await game.page.getByRole("button", { name: "Close" }).click();
      await game.page.mouse.move(5, 100);
      const expected = desktopPicture(save);
      // The word "Saved" is not in the save.
      assert.ok(difference(paused, expected) < 0.002, `${difference(paused, expected)} of it differs`);
      assert.ok(difference(title, expected) > 0.05);
      await quitAndCompare(game);

      await game.reload();
      await game.frames(4);
      await choose(game, 2);
      const continued = await fullPicture(game);
      assert.ok(difference(continued, paused) < 0.002, `${difference(continued, paused)} of it differs`);
      await choose(game, 0);
      await game.hold(["w", "d", "Space"], 12);
      await game.press("Escape");
      assert.ok(difference(await fullPicture(game), paused) > 0.002, "the game has gone on");
      await quitAndCompare(game);
    });
  });
}

describe("the shooter with flags in its address", () => {
  const open = opener(requiredVariable("WEB_SHOOTER"));
  const read = (path) => readFileSync(new URL(`../examples/${path}`, import.meta.url));

  test("has its pinned checksum", async (t) => {
    const [, ticks, pinned] = /EXE_shooter"\), (\d+), "(\w+)"/.exec(read("tests/determinism.rs"));
    const game = await open(t, {
      query: `headless&seed=7&ticks=${ticks}&input=play.txt&checksum&utm_source=mail`,
      prepare: (_, site) => site.extraFiles.set("play.txt", read("shooter/play.txt")),
      state: "ended",
    });
    assert.ok(game.log.includes(`checksum ${pinned}`), game.log.join("\n"));
  });

  test("shows what is wrong with one, as text", async (t) => {
    const game = await open(t, { query: "ticks=<b>9</b>", state: "failed" });
    assert.match(await game.reaches("failed"), /invalid value '<b>9<\/b>' for '--ticks/);
  });

  test("lets none name a file outside the page's folder", async (t) => {
    const game = await open(t, { query: "ticks=1&save=/saves/Shooter/continue.save", state: "failed" });
    assert.match(await game.reaches("failed"), /`save` in the address must name a file in the page's folder/);
    assert.deepEqual(await game.storage(), {});
  });
});
