// A recorded game that can be played, paused and stepped.

/** @typedef {{id: string, names: string[], frames: [string, unknown][]}} Recording */

/**
 * It stops by itself once it is off the page.
 * @param {string} game
 * @param {Recording} recording
 */
function replay(game, { names, frames }) {
  const last = frames.length - 1;
  const picture = svg("svg", { viewBox: "0 0 640 400", "aria-hidden": "true" });
  const caption = html("p", { class: "caption", "aria-live": "polite" });
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Step" });
  const count = html("span", { class: "count" });
  const [back, play, next] = ["Back", "Play", "Step"].map((name) => html("button", { class: name.toLowerCase() }, name));
  const views = html("table", { class: "views", "aria-label": "Each move and its view" });
  const player = html("div", { class: "replay" }, picture, caption, html("div", { class: "controls" }, back, play, next, slider, count), views);
  let timer = 0;

  /**
   * @param {number} step
   * @param {boolean} goesOn
   */
  function show(step, goesOn = false) {
    slider.value = String(step);
    const [words, scene] = frames[slider.valueAsNumber];
    // A game that has no drawing is told in words alone.
    const shapes = scene !== null && Object.hasOwn(SCENES, game) ? SCENES[game](scene, names) : [];
    picture.replaceChildren(...shapes);
    picture.style.display = shapes.length ? "" : "none";
    caption.textContent = words.replace(/\{(\d)\}/g, (_, seat) => isolated(names[seat] ?? ""));
    if (game === "custom" && scene) views.replaceChildren(...viewRows(/** @type {CustomScene} */ (scene), names));
    else views.replaceChildren();
    count.textContent = `${slider.value} / ${last}`;
    clearTimeout(timer);
    timer = goesOn && step < last ? setTimeout(() => player.isConnected && show(step + 1, true), 1400) : 0;
    play.textContent = timer ? "Pause" : "Play";
  }

  back.onclick = () => show(slider.valueAsNumber - 1);
  next.onclick = () => show(slider.valueAsNumber + 1);
  play.onclick = () => (timer ? show(slider.valueAsNumber) : show(slider.valueAsNumber % last || 0, true));
  slider.oninput = () => show(slider.valueAsNumber);
  player.onkeydown = (event) => {
    const button = { ArrowLeft: back, ArrowRight: next }[event.key];
    if (event.target !== slider) button?.click();
  };
  show(0);
  return { player, play };
}
