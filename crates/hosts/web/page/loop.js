// Calls the game that `main` has handed over: once for each of the display's frames, or headless.

import * as gamepads from "./gamepads.js";
import * as input from "./input.js";
import * as saves from "./saves.js";
import * as speakers from "./speakers.js";
import * as stage from "./stage.js";
import { hasStopped, showGame, showHeadless } from "./status.js";
import * as gameWindow from "./window.js";

/** A hidden page's own timers are slowed to one a second, and a worker's are not. */
const TIMER_SCRIPT = "data:text/javascript,setInterval(() => postMessage(null), 16)";

export let isHandedOver = false;

/** @param {import("./host.js").Host} host */
export function runInPage(host) {
  isHandedOver = true;
  // `main` is still running, and the game cannot be called until it has returned.
  queueMicrotask(() => {
    if (hasStopped()) return;
    input.connect(host);
    gameWindow.connect(host);
    saves.connect(host);
    runWhileHidden(host);
    requestAnimationFrame(frame);
  });

  function frame() {
    if (hasStopped()) return;
    requestAnimationFrame(frame);
    if (saves.pausesGame() && !host.isInMatch()) return;
    gamepads.poll(host);
    if (host.frame(...stage.size())) showGame();
  }
}

/**
 * A hidden tab gets no animation frames, and so the game pauses. It first has a few frames in which
 * to notice, and perhaps to save. A network match goes on for as long as the tab is hidden.
 * @param {import("./host.js").Host} host
 */
function runWhileHidden(host) {
  /** @type {Worker | undefined} */
  let timer;
  let framesLeft = 0;
  const step = () => {
    const isDue = !hasStopped() && (host.isInMatch() || (framesLeft-- > 0 && !saves.pausesGame()));
    if (isDue) host.hiddenFrame();
    else timer?.terminate();
  };
  document.addEventListener("visibilitychange", () => {
    timer?.terminate();
    speakers.setAudible(!document.hidden);
    if (!document.hidden) return;
    framesLeft = 3;
    step();
    timer = new Worker(TIMER_SCRIPT);
    timer.onmessage = step;
  });
}

/** @param {import("./host.js").HeadlessRun} run */
export function runHeadless(run) {
  isHandedOver = true;
  showHeadless();
  // Unlike a timer, a message is not slowed down in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    if (hasStopped()) return;
    run.step();
    port2.postMessage(null);
  };
  port2.postMessage(null);
}
