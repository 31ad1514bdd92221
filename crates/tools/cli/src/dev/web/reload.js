// Added to a game's page by `quadrille dev --web`. It reloads the page when there is a new build, and
// shows the errors of a failed one while the old game plays on.

const shown = document.querySelector("meta[name=build]")?.getAttribute("content") ?? null;
const notice = document.body.appendChild(document.createElement("pre"));
notice.id = "dev-notice";
notice.hidden = true;
notice.style.cssText = `position: fixed; left: 0; bottom: 0; z-index: 1000; box-sizing: border-box;
  max-width: 100%; max-height: 60%; margin: 0; padding: 0.5rem 1rem; overflow: auto; user-select: text;
  background: #000d; color: #fff; font: 13px/1.4 monospace; text-align: left`;

/** @param {string} text */
function show(text) {
  // Writing the same text again would clear a selection in it.
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = text === "";
}

for (;;) {
  try {
    const { build, building, errors } = await (await fetch("status")).json();
    if (build !== null && build !== shown) break;
    show(building ? "Building…" : errors);
  } catch {
    show("`quadrille dev` is not running.");
  }
  await new Promise((resolve) => setTimeout(resolve, 250));
}
location.reload();
