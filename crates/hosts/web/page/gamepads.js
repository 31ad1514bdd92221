// Passes gamepads on to the game, and runs their motors. A browser shows a pad only once one of its
// buttons has been pressed.

/** @type {Map<number, string>} What each pad was last reported as. */
const reported = new Map();

/** @returns {Gamepad[]} */
function connected() {
  try {
    return navigator.getGamepads().flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    // A page that is not secure, or is in a frame that forbids them, has none.
    return [];
  }
}

/** @param {import("./host.js").Host} host */
export function poll(host) {
  const pads = connected();
  for (const id of reported.keys()) {
    if (pads.some((pad) => pad.index === id)) continue;
    reported.delete(id);
    host.unplugPad(id);
  }
  for (const pad of pads) {
    const buttons = pad.buttons.map((button) => button.value || Number(button.pressed));
    // On a pad that the browser does not know, a further axis may be a trigger that rests at -1.
    const axes = pad.mapping === "standard" ? pad.axes : pad.axes.slice(0, 2);
    const state = [buttons, axes].join();
    if (reported.get(pad.index) === state) continue;
    reported.set(pad.index, state);
    host.pad(pad.index, new Float32Array(buttons), new Float32Array(axes));
  }
}

/**
 * @param {number} id
 * @param {number} strongMagnitude
 * @param {number} weakMagnitude
 * @param {number} duration In milliseconds.
 */
export function vibrate(id, strongMagnitude, weakMagnitude, duration) {
  const motors = connected().find((pad) => pad.index === id)?.vibrationActuator;
  motors?.playEffect("dual-rumble", { strongMagnitude, weakMagnitude, duration }).catch(() => {});
}
