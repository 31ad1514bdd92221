// Slots in the browser's storage, and the dialog that exports and imports them.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { opener, requiredVariable } from "./support/game.js";

async function save(game) {
  await game.press("s");
  await game.logs(/Saved\("first"\)/);
}

async function loadedCount(game) {
  await game.press("o");
  return Number((await game.logs(/Loaded\("first"\), with a count of (\d+)/))[1]);
}

/** Gives what the dialog says of it. */
async function importFile(game, buffer) {
  await game.clickToolbar("Saves");
  await game.page.setInputFiles("#import-file", { name: "slot-first (2).save", mimeType: "", buffer });
  await game.page.click("#import-button");
  const outcome = await game.page.locator("#import-outcome:not(:empty)").textContent();
  const restart = outcome.startsWith("It is now") && game.page.waitForEvent("load");
  await game.page.getByRole("button", { name: "Close" }).click();
  await restart;
  await game.reaches("running");
  return outcome;
}

describe("saves", () => {
  const open = opener(requiredVariable("WEB_PROBE"));

  test("full storage gives Failed, and leaves the last save whole", async (t) => {
    const game = await open(t);
    await game.press("n");
    await save(game);
    await game.page.evaluate(() => {
      for (let size = 1 << 23, item = 0; size >= 1; item++) {
        try {
          localStorage.setItem(`${item}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
      // The next save might be no longer than the last, and would then fit in its place.
      const key = Object.keys(localStorage).find((key) => key.endsWith("first.save"));
      const set = Storage.prototype.setItem;
      Storage.prototype.setItem = function (name, text) {
        set.call(this, name, name === key ? text + " ".repeat(64) : text);
      };
    });
    await game.press("n", "s");
    await game.logs(/Failed.*storage for this site is full/);
    await game.reload();
    assert.equal(await loadedCount(game), 1);
  });

  test("a game that saves on losing the focus has done so when the page is reloaded", async (t) => {
    const game = await open(t);
    await game.press("n", "n", "n");
    await game.reload();
    assert.equal(await loadedCount(game), 3);
  });

  test("refused storage gives Failed, and the game runs", async (t) => {
    const refuse = () =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    const game = await open(t, { prepare: (page) => page.addInitScript(refuse) });
    await game.press("s");
    await game.logs(/Failed.*does not let this page store anything/);
  });

  test("an exported save is imported in another browser, and a damaged one is refused", async (t) => {
    const first = await open(t);
    await first.press("n", "n");
    await save(first);
    await first.clickToolbar("Saves");
    const file = await first.download(() => first.page.getByRole("button", { name: "Export" }).click());
    await first.page.close();

    const second = await open(t);
    // At this count it saves as the player leaves, which must not replace the import.
    await second.press("n", "n", "n");
    assert.equal(await importFile(second, file), "It is now in the slot “first”.");
    assert.match(await importFile(second, file.subarray(0, file.length - 9)), /^slot-first \(2\).save: /);
    await second.reload();
    assert.equal(await loadedCount(second), 2);
  });

  test("another game with the same title on the site has slots of its own", async (t) => {
    const game = await open(t);
    await game.press("n");
    await save(game);
    await game.page.route(/game\.json/, async (route) => {
      const manifest = await (await route.fetch()).json();
      await route.fulfill({ json: { ...manifest, identifier: "another" } });
    });
    await game.reload();
    await save(game);
    await game.page.unrouteAll();
    await game.reload();
    assert.equal(await loadedCount(game), 1);
  });

  test("a link to a headless run cannot save over the player's slot", async (t) => {
    const game = await open(t);
    await save(game);
    const before = await game.storage();
    game.site.extraFiles.set("save.txt", "1 press N\n2 press S\n");
    await game.page.goto(`${game.site.url}?headless&ticks=5&input=save.txt`);
    await game.logs(/Saved\("first"\), with a count of 1/);
    assert.deepEqual(await game.storage(), before);
  });
});
