// A game in a page, as a test plays it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before } from "node:test";

import { PNG } from "pngjs";

import { launch } from "./browser.js";
import { serve } from "./server.js";

/** Only a broken test waits this long, even when the drawing is done in software on a busy machine. */
const PATIENCE = 120_000;

export function requiredVariable(name) {
  assert.ok(process.env[name], `${name} is not set. scripts/check-browser sets it.`);
  return process.env[name];
}

/** Serves a web build to the tests of one suite, and gives the function that opens it in a new profile. */
export function opener(folder, browserFlags = []) {
  let browser, site;
  before(async () => ([browser, site] = await Promise.all([launch(browserFlags), serve(folder)])));
  after(async () => {
    await browser?.close();
    site?.close();
  });
  /** `prepare` gets the page before it goes anywhere. The other options are those of a playwright context. */
  return async (test, { query = "", prepare, state = "running", ...options } = {}) => {
    const context = await browser.newContext({ viewport: { width: 640, height: 360 }, ...options });
    test.after(() => context.close());
    context.setDefaultTimeout(PATIENCE);
    const game = new GamePage(await context.newPage(), site);
    await prepare?.(game.page, site);
    await game.page.goto(`${site.url}?${query}`, { waitUntil: "commit" });
    if (state) await game.reaches(state);
    return game;
  };
}

class GamePage {
  /** The lines of the console. */
  log = [];

  constructor(page, site) {
    Object.assign(this, { page, site });
    page.on("console", (line) => this.log.push(line.text()));
    page.on("pageerror", (error) => this.log.push(`uncaught: ${error.message}`));
  }

  /** Waits for a state of the page, and gives the message that it shows. */
  async reaches(state) {
    const root = this.page.locator(`html[data-state=${state}], html[data-state=failed], html[data-state=ended]`);
    const reached = await root.getAttribute("data-state");
    assert.equal(reached, state, this.log.join("\n"));
    return this.page.locator("#message").textContent();
  }

  async reload() {
    await this.page.reload();
    await this.reaches("running");
  }

  /** Waits until `check` gives something, and gives that. */
  async until(check) {
    for (const end = Date.now() + PATIENCE; Date.now() < end; ) {
      const found = await check();
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    assert.fail(`it never happened: ${check}\n${this.log.join("\n")}`);
  }

  /** Waits for a line of the console that matches, and forgets it and those before it. */
  async logs(pattern) {
    const index = (await this.until(() => this.log.findIndex((line) => pattern.test(line)) + 1)) - 1;
    return pattern.exec(this.log.splice(0, index + 1).at(-1));
  }

  async frames(count) {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** Presses keys one after another, with time for the game to act on each. */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames(4);
    }
  }

  async hold(keys, frames) {
    for (const key of keys) await this.page.keyboard.down(key);
    await this.frames(frames);
    for (const key of keys) await this.page.keyboard.up(key);
  }

  async picture() {
    return PNG.sync.read(await this.page.screenshot({ style: "#toolbar { display: none }" }));
  }

  renderer() {
    return this.page.locator("canvas").getAttribute("data-renderer");
  }

  /** Clicks a button of the page's own, which shows when the mouse is near. */
  async clickToolbar(name) {
    await this.page.mouse.move(this.page.viewportSize().width / 2, 10);
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Gives the bytes of the file that `action` has the page download. */
  async download(action) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFile(await file.path());
  }

  /** Everything that the page has stored. */
  storage() {
    return this.page.evaluate(() => ({ ...localStorage }));
  }

  /** A browser with no display never hides a page, so this tells the page so and holds back its frames. */
  async setHidden(isHidden) {
    await this.page.evaluate(async (isHidden) => {
      if (isHidden) {
        const request = requestAnimationFrame;
        window.held = { request, callbacks: [] };
        window.requestAnimationFrame = (callback) => window.held.callbacks.push(callback);
        await new Promise(request);
      } else {
        window.requestAnimationFrame = window.held.request;
        for (const callback of window.held.callbacks) requestAnimationFrame(callback);
      }
      Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, isHidden);
  }
}

/** The share of the pixels that plainly differ. Two drivers round an edge or a blend a little apart. */
export function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > 12)) count++;
  }
  return count / (a.width * a.height);
}

export function pixel(picture, x, y) {
  const at = 4 * (y * picture.width + x);
  return [...picture.data.subarray(at, at + 3)];
}
