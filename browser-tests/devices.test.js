// Input, sound and the window, as the probe hears them.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { opener, requiredVariable } from "./support/game.js";

/** Gives the page one gamepad, `window.pad`, that a test moves. */
function mockGamepad() {
  const buttons = Array.from({ length: 17 }, () => ({ value: 0, pressed: false }));
  const vibrationActuator = { playEffect: async (_, effect) => console.log(`effect ${JSON.stringify(effect)}`) };
  window.pad = { index: 2, connected: true, mapping: "standard", buttons, axes: [0, 0, 0, 0], vibrationActuator };
  navigator.getGamepads = () => [null, null, window.pad];
}

/** Logs the peak of what reaches the speakers, whenever that changes. */
function listenToSpeakers() {
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      const analyser = connect.call(this, new AnalyserNode(this.context));
      const samples = new Float32Array(analyser.fftSize);
      let last;
      setInterval(() => {
        analyser.getFloatTimeDomainData(samples);
        const heard = `sound ${this.context.state} ${Math.max(...samples).toFixed(1)}`;
        if (heard !== last) console.log((last = heard));
      }, 20);
    }
    return connect.call(this, target);
  };
}

describe("a game's devices", () => {
  const open = opener(requiredVariable("WEB_PROBE"), ["--autoplay-policy=document-user-activation-required"]);

  test("keys, the mouse's buttons and its wheel reach ticks", async (t) => {
    const game = await open(t);
    const { mouse } = game.page;
    await mouse.move(100, 260);
    await game.press("a");
    await game.logs(/pressed A by 1.0 at Some\(Vec2\(100.5, 99.5\)\)/);
    await game.logs(/released A/);
    await mouse.down();
    await game.logs(/pressed MouseLeft/);
    await mouse.down({ button: "right" });
    await game.logs(/pressed MouseRight/);
    await mouse.wheel(0, -200);
    await game.logs(/wheel \[-?0, 2\]/);
  });

  test("several fingers are told apart, and one works an on-screen button", async (t) => {
    const game = await open(t, { hasTouch: true, isMobile: true });
    const screen = await game.page.context().newCDPSession(game.page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    const [first, second] = [{ id: 5, x: 100, y: 200 }, { id: 6, x: 300, y: 100 }];
    await touch("touchStart", first);
    await game.logs(/finger 0 Began at \[100.5, 159.5\]/);
    await touch("touchStart", first, second);
    await game.logs(/finger 1 Began at \[300.5, 259.5\]/);
    await touch("touchStart", first, second, { id: 7, x: 580, y: 300 });
    await game.logs(/jumped/);
    await touch("touchEnd", first);
    await game.logs(/finger 0 Ended/);
    await touch("touchCancel");
    await game.logs(/finger 1 Cancelled/);
  });

  test("a gamepad is heard, rumbles, and lets go when it is unplugged", async (t) => {
    const game = await open(t, { prepare: (page) => page.addInitScript(mockGamepad) });
    await game.page.evaluate(() => (window.pad.axes[1] = -1));
    await game.logs(/pressed LeftStickUp by 1.0/);
    await game.page.evaluate(() => (window.pad.buttons[0].pressed = true));
    await game.logs(/pressed PadSouth/);
    await game.press("r");
    await game.logs(/effect {"strongMagnitude":0.5,"weakMagnitude":0.5,"duration":2\d\d/);
    await game.page.evaluate(() => (window.pad.connected = false));
    await game.logs(/released PadSouth/);
  });

  test("music starts at the first gesture, and its volume outlasts a reload", async (t) => {
    // Looking into a page counts as a gesture, so this waits for the console.
    const game = await open(t, { prepare: (page) => page.addInitScript(listenToSpeakers), state: null });
    await game.logs(/^sound suspended 0.0/);
    await game.page.keyboard.press("a");
    await game.logs(/^sound running 0.5/);
    await game.press("m");
    await game.logs(/the music was at 1/);
    await game.logs(/^sound running 0.0/);
    await game.reload();
    await game.press("m");
    await game.logs(/the music was at 0/);
  });

  test("the title, the icon and the cursor are the game's", async (t) => {
    const game = await open(t);
    const cursor = () => game.page.locator("#stage").evaluate((stage) => stage.style.cursor);
    assert.equal(await game.page.title(), "Probe");
    await game.press("t");
    await game.until(async () => /^url\("data:image\/png.*"\) 1 2, auto$/.test(await cursor()));
    assert.equal(await game.page.title(), "<b>Probed</b>");
    assert.match(await game.page.locator("link[rel=icon]").getAttribute("href"), /^data:image\/png/);
    await game.press("h");
    await game.until(async () => (await cursor()) === "none");
  });

  test("a locked cursor gives motion", async (t) => {
    const game = await open(t);
    await game.page.mouse.click(300, 200);
    await game.press("l");
    await game.page.waitForFunction(() => document.pointerLockElement);
    await game.page.mouse.move(300, 200);
    await game.frames(4);
    await game.page.mouse.move(310, 180);
    await game.logs(/motion \[10, 20\]/);
  });

  test("the game and the page's button agree on fullscreen", async (t) => {
    const game = await open(t);
    await game.press("f");
    await game.page.waitForFunction(() => document.fullscreenElement);
    await game.clickToolbar("Fullscreen");
    await game.page.waitForFunction(() => !document.fullscreenElement);
    await game.frames(4);
    await game.press("i");
    assert.equal((await game.logs(/fullscreen (\w+)/))[1], "false");
  });

  test("the clipboard gives what was pasted by keys, and says when it is refused", async (t) => {
    const game = await open(t, { permissions: ["clipboard-write"] });
    await game.press("c", "Control+v");
    assert.equal((await game.logs(/pasted (.*)/))[1], "copied 文字");
    await game.press("v");
    await game.logs(/pasted nothing: cannot paste: the browser does not let this page read the clipboard/);
  });

  test("a text field takes letters, an input method and the clipboard, and the game gets none of its keys", async (t) => {
    const game = await open(t, { permissions: ["clipboard-read", "clipboard-write"] });
    const { page } = game;
    await game.press("u");
    await page.mouse.click(320, 180);
    await page.locator("#typing:focus").waitFor();
    await game.press("Shift+A", "p", "x", "Backspace");
    const browser = await page.context().newCDPSession(page);
    await browser.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await game.frames(2);
    await browser.send("Input.insertText", { text: "日本" });
    await game.press("Control+a", "Control+c", "End");
    await game.until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === "Ap日本");
    await game.press("Control+v", "Enter");
    assert.ok(!game.log.some((line) => /pressed A/.test(line)));
    assert.equal((await game.logs(/typed (.*)/))[1], "Ap日本Ap日本");
    await game.press("a");
    await game.logs(/pressed A/);
  });

  test("a game that asks before closing has the browser ask", async (t) => {
    const game = await open(t);
    await game.press("q");
    const [dialog] = await Promise.all([game.page.waitForEvent("dialog"), game.page.close({ runBeforeUnload: true })]);
    assert.equal(dialog.type(), "beforeunload");
    await dialog.dismiss();
  });

  test("a hidden tab lets its keys go, hears of it, and goes on when it is shown", async (t) => {
    const game = await open(t);
    await game.page.keyboard.down("a");
    await game.logs(/pressed A/);
    await game.setHidden(true);
    await game.logs(/released A/);
    await game.logs(/focus false/);
    await game.setHidden(false);
    await game.logs(/focus true/);
  });
});
